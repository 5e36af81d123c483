// Barriers that a part of the block goes past. The conformance suite has them as nvcc builds them.
#include <gmock/gmock.h>

#include <string>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using ::testing::HasSubstr;

TEST(MissedBarriers, ASkippedRoundIsOneFinding) {
  CheckedKernel kernel(R"(
    .loc 1 1 0
    mov.u32 %r1, 0;
    shr.u32 %r2, %thread, 5;
  ROUND:
    .loc 1 2 0
    setp.eq.u32 %p1, %r1, %r2;
    @%p1 bra NEXT;
    .loc 1 3 0
    bar.sync 0;
  NEXT:
    .loc 1 1 0
    add.u32 %r1, %r1, 1;
    setp.lt.u32 %p2, %r1, 4;
    @%p2 bra ROUND;)");
  EXPECT_EQ(kernel.check(32), "");
  ASSERT_EQ(kernel.check(64), "barrier@3 ");
  EXPECT_THAT(kernel.story(), HasSubstr("2: This condition can lead past the barrier."));
  EXPECT_THAT(kernel.story(), HasSubstr("3: Threads 32-63 wait at this barrier.\n"
                                        "3: Threads 0-31 arrive at it too, but 1 round further"));
}

TEST(MissedBarriers, AnInnerLoopWithTheSameHeadIsNoRound) {
  CheckedKernel kernel(R"(
    .loc 1 1 0
    mov.u32 %r1, 0;
    mov.u32 %r2, 0;
  HEAD:
    add.u32 %r2, %r2, 1;
    setp.lt.u32 %p1, %r2, %thread;
    @%p1 bra HEAD;
    bar.sync 0;
    mov.u32 %r2, 0;
    add.u32 %r1, %r1, 1;
    setp.lt.u32 %p2, %r1, 4;
    @%p2 bra HEAD;)");
  EXPECT_EQ(kernel.check(64), "");
}

/// Threads from 40 on go past the barrier of line 2, to the code of line 3.
std::string skip_to(const std::string& work) {
  return R"(
    .loc 1 1 0
    setp.ge.u32 %p1, %thread, 40;
    @%p1 bra WORK;
    .loc 1 2 0
    bar.sync 0;
  WORK:
    .loc 1 3 0
  )" + work;
}

TEST(MissedBarriers, WorkAfterASkipIsFound) {
  CheckedKernel kernel(
      skip_to("setp.ge.u32 %p2, %thread, 99; @%p2 bra END; st.global.u32 [%mine], 1; END:"));
  ASSERT_EQ(kernel.check(96), "barrier@2 ");
  EXPECT_THAT(kernel.story(), HasSubstr("3: Threads 40-95 skip it, and write to memory here"));
}

TEST(MissedBarriers, WithNoSourceAStoreAtTheJoinMayBeThatOfAnEarlyReturn) {
  EXPECT_EQ(CheckedKernel(skip_to("st.global.u32 [%mine], 1;")).check(96), "");
}

}  // namespace
}  // namespace casebook::testing
