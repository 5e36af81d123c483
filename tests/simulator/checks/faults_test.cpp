#include <gmock/gmock.h>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

using simulator::Allocation;
using ::testing::HasSubstr;

TEST(BadAccess, GivesTheThreadAndWhereTheAddressLies) {
  CheckedKernel kernel(".loc 1 4 0\n st.global.u32 [%mine+3972], 1;");
  ASSERT_EQ(kernel.check(), "out_of_bounds@4 ");
  const evidence::Finding& finding = kernel.findings[0];
  EXPECT_EQ(finding.site->title, "Invalid __global__ write of size 4 bytes");
  EXPECT_EQ(finding.thread, (evidence::Index3{31, 0, 0}));
  EXPECT_EQ(finding.nearest,
            (evidence::NearestAllocation{evidence::Relation::after, 1, kernel.buffer.base, 4096}));
  EXPECT_EQ(finding.site->launch, kernel.launch.shape);
}

TEST(BadAccess, AnInstructionWithNoLineTakesTheOneBefore) {
  CheckedKernel kernel(".loc 1 4 0\n mov.u32 %r1, 1; .loc 1 0 0\n ld.shared.u32 %r1, [%r19+2];");
  EXPECT_EQ(kernel.check(1), "misaligned@4 ");
}

TEST(BadAccess, AUseAfterFreeNamesTheRelease) {
  CheckedKernel kernel("ld.global.u32 %r1, [%words];");
  kernel.machine.release(kernel.buffer, {.host = {27}});
  ASSERT_EQ(kernel.check(1), "use_after_free@0 ");
  EXPECT_EQ(kernel.findings[0].site->related.back().frames.at(0).line, 27);
}

constexpr std::string_view first_warp_apart = R"(
    setp.lt.u32 %p1, %thread, 32;
    .loc 1 1 0
    @%p1 )";

TEST(Barrier, OneInEachBranchIsAFinding) {
  CheckedKernel kernel(std::string(first_warp_apart) +
                       "bar.sync 0; .loc 1 2 0\n @!%p1 bar.sync 0;");
  ASSERT_EQ(kernel.check(96, 2), "barrier@1 ");
  EXPECT_THAT(kernel.story(),
              HasSubstr("1: Threads 0-31 arrive at this barrier.\n2: Threads 32-95"));
}

TEST(Barrier, OneFunctionCalledFromTwoBranchesIsAFinding) {
  CheckedKernel kernel(std::string(first_warp_apart) + "call meet; @!%p1 call meet;",
                       CheckedKernel::Buffer::written, ".func meet() { bar.sync 0; ret; }");
  EXPECT_EQ(kernel.check(64), "barrier@0 ");
}

TEST(Barrier, ExitsAndNamedBarriersAreLegal) {
  const std::string apart(first_warp_apart);
  EXPECT_EQ(CheckedKernel(apart + "exit; bar.sync 0;").check(96), "");
  EXPECT_EQ(CheckedKernel(apart + "bar.arrive 1, 64; @!%p1 bar.sync 1, 64;").check(64), "");
}

TEST(Barrier, AMaskMustNameItsCaller) {
  CheckedKernel kernel(".loc 1 3 0\n shfl.sync.idx.b32 %r1, %thread, 0, 31, 0xffff;");
  ASSERT_EQ(kernel.check(), "barrier@3 ");
  EXPECT_THAT(kernel.story(), HasSubstr("Left out of their own masks: threads 16-31."));
  EXPECT_TRUE(evidence::stopped_at_a_fault(
      {.backend = evidence::Backend::cpu, .findings = kernel.findings}));
}

TEST(Stall, ADeadlockSaysWhoWaitsForWhom) {
  CheckedKernel kernel(R"(
    setp.lt.u32 %p1, %thread, 8;
    .loc 1 1 0
    @%p1 bar.warp.sync -1;
    .loc 1 2 0
    bar.sync 0;)");
  ASSERT_EQ(kernel.check(), "deadlock@1 ");
  EXPECT_THAT(kernel.story(), HasSubstr("also names threads 8-31.\n2: Threads 8-31 wait"));
}

TEST(Stall, AnEndlessLoopNamesItsLineRatherThanTheBarrierAfterIt) {
  CheckedKernel kernel(R"(
    setp.eq.u32 %p1, %thread, 40;
  again:
    .loc 1 5 0
    @%p1 bra again;
    .loc 1 6 0
    bar.sync 0;)");
  ASSERT_EQ(kernel.check(64), "deadlock@5 ");
  EXPECT_EQ(kernel.findings[0].thread, (evidence::Index3{40, 0, 0}));
}

TEST(Abort, TrapsAndEndlessRecursionAreFindings) {
  EXPECT_EQ(CheckedKernel(".loc 1 8 0\n trap;").check(), "trap@8 ");
  CheckedKernel kernel("call again;", CheckedKernel::Buffer::written,
                       ".func again() { call again; ret; }");
  ASSERT_EQ(kernel.check(), "other@0 ");
  EXPECT_EQ(kernel.findings[0].site->title, "Stack overflow");
}

TEST(Abort, TheStackOverflowsByBytes) {
  CheckedKernel kernel("call again;", CheckedKernel::Buffer::written,
                       ".func again() { .local .b8 own[100]; call again; ret; }");
  kernel.launch.stack_bytes = 2000;
  ASSERT_EQ(kernel.check(), "other@0 ");
  EXPECT_THAT(kernel.findings[0].site->details,
              ::testing::ElementsAre("The calls are nested 17 deep.",
                                     HasSubstr("about 2016 bytes, and a thread's stack has 2000")));
}

TEST(Leak, IsReportedOnceWithItsLine) {
  CheckedKernel kernel("");
  kernel.machine.release(kernel.buffer, {});
  kernel.machine.memory().allocate(Allocation::Kind::variable, 8, {});
  kernel.machine.memory().allocate(Allocation::Kind::device, 4, {.host = {12}});
  kernel.machine.notify(&simulator::Observer::on_shutdown, kernel.machine.memory());
  ASSERT_EQ(kernel.findings.size(), 1);
  EXPECT_EQ(kernel.findings[0].site->title, "Leaked 4 bytes");
  EXPECT_THAT(kernel.story(), HasSubstr("12: This line allocates 4 bytes"));
}

TEST(Leak, OfAPoolOutlivesAResetAndIsReportedAtTheEnd) {
  CheckedKernel kernel("");
  kernel.machine.memory().allocate(Allocation::Kind::device, 4, {}).is_pooled = true;
  kernel.machine.notify(&simulator::Observer::on_reset, kernel.machine.memory());
  ASSERT_EQ(kernel.findings.size(), 1);
  EXPECT_EQ(kernel.findings[0].address, kernel.buffer.base);
  kernel.machine.release(kernel.buffer, {});
  kernel.machine.notify(&simulator::Observer::on_shutdown, kernel.machine.memory());
  ASSERT_EQ(kernel.findings.size(), 2);
  EXPECT_EQ(kernel.findings[1].size, 4);
}

TEST(Leak, IsNotBlamedOnAProgramThatFaulted) {
  CheckedKernel kernel("trap;");
  kernel.check();
  kernel.machine.notify(&simulator::Observer::on_shutdown, kernel.machine.memory());
  EXPECT_EQ(kernel.findings.size(), 1);
}

}  // namespace
}  // namespace casebook::testing
