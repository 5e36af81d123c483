#include <gmock/gmock.h>

#include "simulator/support/ptx_kernel.hpp"

namespace casebook::testing {
namespace {

TEST(StraightCode, OnlyWhatIsTheSameInEachBlockIsKept) {
  // The first two blocks skip the branch, and %r3 has two writers.
  PtxKernel kernel(R"(
    mul.lo.u32 %r1, %thread, 3;
    add.u32 %r2, %r1, %block;
    mov.u32 %r3, 1000;
    setp.gt.u32 %p1, %block, 1;
    setp.lt.and.u32 %p2, %thread, %block, %p1;
    @!%p2 bra STORE;
    add.u32 %r4, %r1, 7;
    add.u32 %r3, %r3, %r4;
  STORE:
    add.u32 %r5, %r2, %r3;
    st.global.u32 [%mine], %r5;)");
  kernel.run(40, 6);
  const std::vector<std::uint32_t> words = kernel.words(240);
  for (std::uint32_t number = 0; number < words.size(); ++number) {
    const std::uint32_t block = number / 40;
    const std::uint32_t thread = number % 40;
    const std::uint32_t extra = block > 1 && thread < block ? 3 * thread + 7 : 0;
    ASSERT_EQ(words[number], 3 * thread + block + 1000 + extra) << number;
  }
}

// A recording must show the run that was checked.
TEST(StraightCode, AWatchedWarpTakesTheSameTurns) {
  struct Watcher final : simulator::Observer {
    bool watches(const simulator::Warp&) override { return true; }
  };
  const auto tickets = [](bool is_watched) {
    PtxKernel kernel(R"(
      mov.u32 %r1, 0;
      mov.u32 %r5, 0;
    ROUND:
      mul.lo.u32 %r2, %thread, 5;
      add.u32 %r3, %r2, 1;
      atom.global.add.u32 %r4, [%words+4000], 1;
      mad.lo.u32 %r5, %r5, %r3, %r4;
      add.u32 %r1, %r1, 1;
      setp.lt.u32 %p1, %r1, 1500;
      @%p1 bra ROUND;
      mov.u32 %r6, %clock;
      add.u32 %r7, %r5, %r6;
      st.global.u32 [%mine], %r7;)");
    Watcher watcher;
    if (is_watched) kernel.machine.add_observer(watcher);
    kernel.run(64, 3);
    return kernel.words(192);
  };
  EXPECT_EQ(tickets(false), tickets(true));
}

}  // namespace
}  // namespace casebook::testing
