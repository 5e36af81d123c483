#include <gmock/gmock.h>

#include <string>

#include "simulator/runtime/scenario_program.hpp"

namespace casebook::testing {
namespace {

using evidence::Kind;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr ScenarioProgram host_accesses{"host_accesses"};

TEST(HostAccess, IsTracedFromTheLaunchThatItRacesWith) {
  const SimulatedRun run = host_accesses.run("counter_read_too_soon");
  EXPECT_EQ(run.output, "0\n");
  ASSERT_THAT(kinds_in(run), ElementsAre(Kind::race));
  EXPECT_THAT(step_lines(run.log.findings[0]),
              ElementsAre(host_accesses.line("queues the tally"), ::testing::_,
                          host_accesses.line("reads the total")));
}

TEST(HostAccess, RacesHoweverItIsMade) {
  host_accesses.expect_finding("race_after_much_other_work", Kind::race, "reaches the last cell");
  host_accesses.expect_finding("member_of_a_copied_struct", Kind::race, "copies the struct");
  host_accesses.expect_finding("file_written_too_soon", Kind::race, "writes the file");
}

TEST(HostAccess, IsAWaitOnlyIfItEndsWithItsAnswer) {
  host_accesses.expect_finding("result_reused_too_soon", Kind::race, "reuses the result");
  host_accesses.expect_run("spins_on_plain_flags", {}, "20\n");
}

TEST(HostAccess, MayLookAtVolatileFlagsButNotAtResults) {
  host_accesses.expect_finding("volatile_results_read_too_soon", Kind::race,
                               "reads one of the results");
  host_accesses.expect_run("looks_at_flags", {}, "0\n");
}

TEST(HostAccess, AfterAFlagNeedsTheKernelsFence) {
  for (const std::string how : {"rightly", "by_release", "by_a_wait"})
    host_accesses.expect_run("published_" + how, {}, "7\n");
  for (const std::string how :
       {"with_no_fence", "with_a_device_fence", "with_no_barrier", "too_late"})
    host_accesses.expect_finding("published_" + how, Kind::race, "takes the data");
  EXPECT_THAT(
      host_accesses.run("published_with_no_fence").log.findings.at(0).site->trace.back().text,
      HasSubstr("__threadfence_system()"));
}

TEST(HostAccess, InAHostFunctionIsOrderedByItsOwnStreamAlone) {
  host_accesses.expect_finding("host_function_in_the_wrong_stream", Kind::race,
                               "prints in a host function");
  host_accesses.expect_finding("host_function_signals_too_soon", Kind::race, "trusts the signal");
  host_accesses.expect_run("host_functions_in_their_own_streams", {}, "7\n7\n7\n");
}

TEST(HostAccess, IsReportedThoughTheStaleValueEndsTheProgram) {
  host_accesses.expect_finding("stale_value_fails_an_assertion", Kind::race, "asserts too soon");
}

TEST(HostAccess, ToOtherBytesOfThePageIsNoRace) {
  host_accesses.expect_run("neighbouring_bytes", {}, "1 2\n");
  host_accesses.expect_run("files_beside_a_kernel", {}, "20000 20000 1 0\n");
  host_accesses.expect_run("threads_share_a_page", {}, "cells\t200 200 200 200 \n");
}

TEST(HostAccess, ThroughADevicePointerIsAFinding) {
  const SimulatedRun run = host_accesses.run("device_pointer");
  EXPECT_TRUE(run.log.complete);
  ASSERT_THAT(kinds_in(run), ElementsAre(Kind::out_of_bounds));
  EXPECT_THAT(step_lines(run.log.findings[0]),
              ElementsAre(host_accesses.line("allocates on the device"),
                          host_accesses.line("dereferences it")));
  host_accesses.expect_finding("device_pointer_given_to_the_system", Kind::out_of_bounds,
                               "saves it");
  host_accesses.expect_finding("freed_pinned_memory", Kind::use_after_free,
                               "writes to freed memory");
}

TEST(HostAccess, ThatHasNothingToDoWithCudaStillCrashes) {
  host_accesses.expect_plain_crash("null_pointer");
}

}  // namespace
}  // namespace casebook::testing
