#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "evidence/simulator_log.hpp"
#include "simulator/running/simulated_run.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

using evidence::Kind;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* queued_program = "tests/simulator/runtime/programs/queued";

SimulatedRun run_queued(const std::string& scenario) {
  return simulate(binary_dir() / queued_program, scenario,
                  {{evidence::simulator_log::trace_variable, "1"}});
}

int queued_line(const std::string& comment) {
  return line_holding((source_dir() / queued_program).concat(".cu"), "// " + comment);
}

std::vector<Kind> kinds_in(const SimulatedRun& run) {
  std::vector<Kind> kinds;
  for (const evidence::Finding& finding : run.log.findings) kinds.push_back(finding.kind);
  return kinds;
}

std::vector<int> traced_lines(const evidence::Finding& finding) {
  std::vector<int> lines;
  for (const evidence::TraceStep& step : finding.site->trace) lines.push_back(step.where.line);
  return lines;
}

void expect_run(const std::string& scenario, const std::vector<Kind>& kinds,
                const std::string& output = "") {
  SCOPED_TRACE(scenario);
  const SimulatedRun run = run_queued(scenario);
  EXPECT_EQ(run.status, 0) << run.errors;
  EXPECT_TRUE(run.log.complete);
  EXPECT_EQ(kinds_in(run), kinds) << run.log.log;
  EXPECT_EQ(run.output, output);
}

void expect_host_finding(const std::string& scenario, Kind kind, const std::string& comment) {
  SCOPED_TRACE(scenario);
  const SimulatedRun run = run_queued(scenario);
  ASSERT_THAT(kinds_in(run), ElementsAre(kind)) << run.log.log;
  EXPECT_EQ(user_line(run.log.findings[0]), queued_line(comment));
}

TEST(QueuedWork, GivesStaleValuesWhenAWaitIsMissing) {
  expect_run("stream_made_later", {Kind::race}, "0\n");
  expect_run("only_what_is_awaited_runs", {Kind::race}, "0\n");
  expect_run("joined_but_not_forked", {Kind::race}, "cells\t7 0 0 \n");
  expect_run("pageable_upload", {Kind::race}, "cells\t7 0 \n");
}

TEST(QueuedWork, ReportsARaceBeforeWhatItCauses) {
  expect_run("consumer_reads_unwritten_memory", {Kind::race, Kind::uninitialized});
}

TEST(QueuedWork, IsNotOrderedByHavingRun) {
  expect_run("producer_long_ago", {Kind::race});
  expect_run("host_function_that_nobody_awaits", {Kind::race});
}

TEST(QueuedWork, LosesPoolMemoryToCudaFree) {
  expect_run("pool_memory_freed_at_once", {Kind::use_after_free, Kind::api_error},
             "cudaStreamQuery(stream): cudaErrorNotReady\n"
             "cudaStreamSynchronize(stream): cudaErrorIllegalAddress\n");
  expect_run("pool_memory_freed_under_a_memset", {Kind::use_after_free});
}

TEST(QueuedWork, IsCheckedAtExitAndPrintsNothing) {
  expect_run("queued_at_exit", {Kind::out_of_bounds});
}

TEST(QueuedWork, RunsForAHostThatWaitsWithoutACall) {
  expect_run("spins_on_registered_memory", {});
  expect_run("spins_on_a_host_functions_flag", {});
}

TEST(QueuedWork, CanWaitForTheHostOrAnEarlierKernel) {
  expect_run("handshake", {}, "7\n");
  expect_run("kernel_awaits_another_stream", {});
  expect_run("kernel_awaits_the_hosts_flag", {}, "7\n");
  expect_run("host_function_as_a_gate", {}, "2000 7\n");
}

TEST(QueuedWork, OutlastsAShortPollingLoopButHoldsUpNoneThatSleeps) {
  expect_run("counts_refusals", {}, "1024\n12\n");
}

TEST(QueuedWork, StaysInOrderThroughThousandsOfStreams) {
  expect_run("many_forks_and_joins", {}, "total\t3000 \n");
}

TEST(QueuedWork, IsNotOrderedByVolatileOrByABlocksAtomics) {
  EXPECT_THAT(kinds_in(run_queued("volatile_updates_in_two_streams")),
              ElementsAre(Kind::race, Kind::race));
  expect_run("block_atomics_in_two_streams", {Kind::race});
  expect_run("atomics_in_two_streams", {});
  expect_run("stop_flag_from_another_stream", {});
}

TEST(QueuedWork, IsOrderedByALockWithFences) {
  expect_run("lock_in_two_streams", {});
  EXPECT_THAT(kinds_in(run_queued("unfenced_lock_in_two_streams")), Contains(Kind::race));
}

TEST(QueuedWork, HasNoElapsedTimeBeforeAWait) {
  expect_host_finding("time_asked_too_soon", Kind::api_error, "asks for the time");
}

TEST(HostAccess, IsTracedFromTheLaunchThatItRacesWith) {
  const SimulatedRun run = run_queued("counter_read_too_soon");
  EXPECT_EQ(run.output, "0\n");
  ASSERT_THAT(kinds_in(run), ElementsAre(Kind::race));
  EXPECT_THAT(
      traced_lines(run.log.findings[0]),
      ElementsAre(queued_line("queues the tally"), ::testing::_, queued_line("reads the total")));
}

TEST(HostAccess, RacesHoweverItIsMade) {
  expect_host_finding("race_after_much_other_work", Kind::race, "reaches the last cell");
  expect_host_finding("member_of_a_copied_struct", Kind::race, "copies the struct");
  expect_host_finding("file_written_too_soon", Kind::race, "writes the file");
}

TEST(HostAccess, IsAWaitOnlyIfItEndsWithItsAnswer) {
  expect_host_finding("result_reused_too_soon", Kind::race, "reuses the result");
  expect_run("spins_on_plain_flags", {}, "20\n");
}

TEST(HostAccess, MayLookAtVolatileFlagsButNotAtResults) {
  expect_host_finding("volatile_results_read_too_soon", Kind::race, "reads one of the results");
  expect_run("looks_at_flags", {}, "0\n");
}

TEST(HostAccess, AfterAFlagNeedsTheKernelsFence) {
  for (const std::string how : {"rightly", "by_release", "by_a_wait"})
    expect_run("published_" + how, {}, "7\n");
  for (const std::string how :
       {"with_no_fence", "with_a_device_fence", "with_no_barrier", "too_late"})
    expect_host_finding("published_" + how, Kind::race, "takes the data");
  EXPECT_THAT(run_queued("published_with_no_fence").log.findings.at(0).site->trace.back().text,
              HasSubstr("__threadfence_system()"));
}

TEST(HostAccess, InAHostFunctionIsOrderedByItsOwnStreamAlone) {
  expect_host_finding("host_function_in_the_wrong_stream", Kind::race, "prints in a host function");
  expect_host_finding("host_function_signals_too_soon", Kind::race, "trusts the signal");
  expect_run("host_functions_in_their_own_streams", {}, "7\n7\n7\n");
}

TEST(HostAccess, ToRegisteredMemoryRacesWithACopy) {
  expect_host_finding("registered_memory_read_too_soon", Kind::race, "reads registered memory");
  expect_run("registered_memory_in_halves", {}, "4000 -1 -1\n");
}

TEST(HostAccess, IsReportedThoughTheStaleValueEndsTheProgram) {
  expect_host_finding("stale_value_fails_an_assertion", Kind::race, "asserts too soon");
}

TEST(HostAccess, ToOtherBytesOfThePageIsNoRace) {
  expect_run("neighbouring_bytes", {}, "1 2\n");
  expect_run("files_beside_a_kernel", {}, "20000 20000 1 0\n");
  expect_run("threads_share_a_page", {}, "cells\t200 200 200 200 \n");
}

TEST(HostAccess, ThroughADevicePointerIsAFinding) {
  const SimulatedRun run = run_queued("device_pointer");
  EXPECT_TRUE(run.log.complete);
  ASSERT_THAT(kinds_in(run), ElementsAre(Kind::out_of_bounds));
  EXPECT_THAT(traced_lines(run.log.findings[0]),
              ElementsAre(queued_line("allocates on the device"), queued_line("dereferences it")));
  expect_host_finding("device_pointer_given_to_the_system", Kind::out_of_bounds, "saves it");
  expect_host_finding("freed_pinned_memory", Kind::use_after_free, "writes to freed memory");
}

TEST(HostAccess, ThatHasNothingToDoWithCudaStillCrashes) {
  for (const char* scenario : {"null_pointer", "null_pointer_beside_registered_memory"}) {
    const SimulatedRun run = run_queued(scenario);
    EXPECT_EQ(run.status, -1) << scenario;
    EXPECT_THAT(kinds_in(run), IsEmpty()) << scenario;
  }
}

}  // namespace
}  // namespace casebook::testing
