#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "simulator/machine/declared_blocks.hpp"
#include "simulator/support/ptx_kernel.hpp"

namespace casebook::simulator {
namespace {

using casebook::testing::PtxKernel;
using Cause = BadAccess::Cause;
using evidence::Space;

struct FaultLog : Observer {
  void on_bad_access(const BadAccess& access) override {
    faults.emplace_back(access.cause, access.space, access.lane);
  }

  std::vector<std::tuple<Cause, Space, unsigned>> faults;
};

void expect_one_fault(std::string_view fragment, unsigned threads, Cause cause, Space space,
                      std::string_view preamble = "") {
  PtxKernel kernel(fragment, preamble);
  FaultLog log;
  kernel.machine.add_observer(log);
  EXPECT_NE(kernel.run(threads), Outcome::completed) << fragment;
  EXPECT_THAT(log.faults, ::testing::ElementsAre(std::tuple(cause, space, threads - 1)))
      << fragment;
}

TEST(Memory, EachSpaceEndsAtItsLastByte) {
  expect_one_fault("st.global.u32 [%mine+3972], 1;", 32, Cause::outside, Space::global);
  expect_one_fault(
      ".shared .b8 tile[31]; mov.u32 %r0, tile; add.u32 %r0, %r0, %thread; st.shared.u8 [%r0], 1;",
      32, Cause::outside, Space::shared);
  expect_one_fault(
      ".local .b8 frame[31]; cvta.local.u64 %rd0, frame; mad.wide.u32 %rd0, %thread, 1, %rd0;"
      "st.u8 [%rd0], 1;",
      32, Cause::outside, Space::local);
  expect_one_fault("ld.const.u32 %r0, [pair+8];", 1, Cause::outside, Space::constant,
                   ".const .u32 pair[2];");
}

// From its second run on, an instruction's full warps take a short cut.
TEST(Memory, ALaterWarpIsHeldToItsPoolsBlock) {
  PtxKernel kernel("st.global.u32 [%mine], 1;");
  const auto block = std::make_shared<PoolBlock>();
  const auto heap = std::make_shared<DeclaredHeap>();
  block->base = heap->extent.base = kernel.buffer.base;
  block->size = 95 * sizeof(std::uint32_t);
  heap->extent.size = kernel.buffer.size;
  heap->blocks.emplace(block->base, block);
  const DeclaredBlocks pool{{heap}};
  kernel.machine.memory().declare_pool(kernel.buffer, pool);
  FaultLog log;
  kernel.machine.add_observer(log);
  EXPECT_EQ(kernel.run(96), Outcome::illegal_address);
  EXPECT_THAT(log.faults, ::testing::ElementsAre(std::tuple(Cause::outside, Space::global, 31U)));
}

TEST(Memory, NamesOtherCauses) {
  expect_one_fault("ld.v2.u32 {%r0, %r1}, [%mine];", 2, Cause::misaligned, Space::global);
  expect_one_fault("st.u32 [pair], 1;", 1, Cause::read_only, Space::constant,
                   ".const .u32 pair[2];");
}

TEST(Memory, APointerToADeadFrameStaysDeadWhileAnotherCallIsLive) {
  expect_one_fault(R"({ .param .b64 p; call (p), escape, (); call use, (p); })", 1,
                   Cause::dead_frame, Space::local, R"(
    .func (.param .b64 result) escape() {
      .local .u32 value; .reg .b64 a;
      cvta.local.u64 a, value; st.param.b64 [result], a;
    }
    .func use(.param .b64 pointer) {
      .local .u32 value; .reg .b64 a;
      st.local.u32 [value], 1; ld.param.b64 a, [pointer]; st.u32 [a], 2;
    })");
}

TEST(Memory, AnInstructionNoticesThatItsAllocationWasReleased) {
  PtxKernel kernel("st.u32 [%mine], 1;");
  ASSERT_EQ(kernel.run(), Outcome::completed);
  kernel.machine.release(kernel.buffer, {});
  EXPECT_EQ(kernel.run(), Outcome::illegal_address);
}

TEST(Memory, LanesOfOneAccessCanBeInDifferentSpaces) {
  PtxKernel kernel(R"(
    .shared .u32 near; .local .u32 own;
    st.shared.u32 [near], 5; st.local.u32 [own], 6;
    cvta.shared.u64 %rd0, near;
    setp.eq.u32 %p0, %thread, 1; @%p0 cvta.local.u64 %rd0, own;
    setp.eq.u32 %p0, %thread, 2; @%p0 ld.u64 %rd0, [pointer];
    ld.u32 %r0, [%rd0]; st.u32 [%mine], %r0;)",
                   ".global .u32 far[2] = {0, 7}; .global .u64 pointer = generic(far)+4;");
  ASSERT_EQ(kernel.run(4), Outcome::completed);
  EXPECT_THAT(kernel.words(4), ::testing::ElementsAre(5, 6, 7, 5));
}

TEST(Memory, WildAddressesFaultInEverySpace) {
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const char* space = std::array{"", ".global", ".shared", ".local"}[trial % 4];
    const std::uint64_t address = random() >> (random() % 40);
    PtxKernel kernel(
        fmt::format("mov.u64 %rd0, {}; st{}.v4.u32 [%rd0], {{1, 2, 3, 4}};", address, space));
    EXPECT_EQ(kernel.run(), Outcome::illegal_address) << space << " " << address;
  }
}

TEST(Memory, AWrappedIndexStaysNearestToItsOwnAllocation) {
  DeviceMemory memory;
  memory.allocate(Allocation::Kind::device, 100, {});
  const Allocation& big = memory.allocate(Allocation::Kind::device, 10ULL << 30, {});
  memory.allocate(Allocation::Kind::device, 100, {});
  EXPECT_EQ(memory.nearest(big.base - (16ULL << 30)), &big);
  EXPECT_EQ(memory.find(big.base + big.size), nullptr);
}

}  // namespace
}  // namespace casebook::simulator
