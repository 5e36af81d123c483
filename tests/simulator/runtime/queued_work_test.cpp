#include <gmock/gmock.h>

#include "simulator/runtime/scenario_program.hpp"

namespace casebook::testing {
namespace {

using evidence::Kind;
using ::testing::Contains;
using ::testing::ElementsAre;

constexpr ScenarioProgram queued{"queued"};

TEST(QueuedWork, GivesStaleValuesWhenAWaitIsMissing) {
  queued.expect_run("stream_made_later", {Kind::race}, "0\n");
  queued.expect_run("only_what_is_awaited_runs", {Kind::race}, "0\n");
  queued.expect_run("joined_but_not_forked", {Kind::race}, "cells\t7 0 0 \n");
  queued.expect_run("pageable_upload", {Kind::race}, "cells\t7 0 \n");
}

TEST(QueuedWork, ReportsARaceBeforeWhatItCauses) {
  queued.expect_run("consumer_reads_unwritten_memory", {Kind::race, Kind::uninitialized});
}

TEST(QueuedWork, IsNotOrderedByHavingRun) {
  queued.expect_run("producer_long_ago", {Kind::race});
  queued.expect_run("host_function_that_nobody_awaits", {Kind::race});
}

TEST(QueuedWork, LosesPoolMemoryToCudaFree) {
  queued.expect_run("pool_memory_freed_at_once", {Kind::use_after_free, Kind::api_error},
                    "cudaStreamQuery(stream): cudaErrorNotReady\n"
                    "cudaStreamSynchronize(stream): cudaErrorIllegalAddress\n");
  queued.expect_run("pool_memory_freed_under_a_memset", {Kind::use_after_free});
}

TEST(QueuedWork, IsCheckedAtExitAndPrintsNothing) {
  queued.expect_run("queued_at_exit", {Kind::out_of_bounds});
}

TEST(QueuedWork, RunsForAHostThatWaitsWithoutACall) {
  queued.expect_run("spins_on_a_host_functions_flag", {});
}

TEST(QueuedWork, CanWaitForTheHostOrAnEarlierKernel) {
  queued.expect_run("handshake", {}, "7\n");
  queued.expect_run("kernel_awaits_another_stream", {});
  queued.expect_run("kernel_awaits_the_hosts_flag", {}, "7\n");
  queued.expect_run("host_function_as_a_gate", {}, "2000 7\n");
}

TEST(QueuedWork, OutlastsAShortPollingLoopButHoldsUpNoneThatSleeps) {
  queued.expect_run("counts_refusals", {}, "1024\n12\n");
}

TEST(QueuedWork, StaysInOrderThroughThousandsOfStreams) {
  queued.expect_run("many_forks_and_joins", {}, "total\t3000 \n");
}

TEST(QueuedWork, IsNotOrderedByVolatileOrByABlocksAtomics) {
  EXPECT_THAT(kinds_in(queued.run("volatile_updates_in_two_streams")),
              ElementsAre(Kind::race, Kind::race));
  queued.expect_run("block_atomics_in_two_streams", {Kind::race});
  queued.expect_run("atomics_in_two_streams", {});
  queued.expect_run("stop_flag_from_another_stream", {});
}

TEST(QueuedWork, IsOrderedByALockWithFences) {
  queued.expect_run("lock_in_two_streams", {});
  EXPECT_THAT(kinds_in(queued.run("unfenced_lock_in_two_streams")), Contains(Kind::race));
}

TEST(QueuedWork, HasNoElapsedTimeBeforeAWait) {
  queued.expect_finding("time_asked_too_soon", Kind::api_error, "asks for the time");
}

}  // namespace
}  // namespace casebook::testing
