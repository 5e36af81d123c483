#include "simulator/machine/rivals.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "simulator/support/ptx_kernel.hpp"

namespace casebook::testing {
namespace {

/// Each of 32 threads adds 1 by compare-and-swap, and `limit` may end its loop.
std::uint32_t sum_among(simulator::Rivals& rivals, std::string_view limit) {
  PtxKernel kernel(fmt::format(R"(
    mov.u32 %r1, 0;
    mov.u32 %r4, 0;
  TRY:
    add.u32 %r2, %r1, 1;
    atom.global.cas.b32 %r3, [%words], %r1, %r2;
    setp.ne.u32 %p1, %r3, %r1;
    mov.u32 %r1, %r3;
    add.u32 %r4, %r4, 1;
    {}
    @%p1 bra TRY;)",
                               limit));
  kernel.launch.budget.reset();
  kernel.machine.rivals = &rivals;
  EXPECT_EQ(kernel.run(), simulator::Outcome::completed);
  return kernel.words(1)[0];
}

TEST(Rivals, OutlastALimitAndRelentForALoopWithNone) {
  simulator::Rivals rivals;
  EXPECT_EQ(sum_among(rivals, ""), 32U);
  EXPECT_EQ(sum_among(rivals, "setp.lt.and.u32 %p1, %r4, 5000, %p1;"), 31U);
  EXPECT_FALSE(rivals.were_outlasted());
  EXPECT_EQ(sum_among(rivals, "setp.lt.and.u32 %p1, %r4, 1000000000, %p1;"), 32U);
  EXPECT_TRUE(rivals.were_outlasted());
}

}  // namespace
}  // namespace casebook::testing
