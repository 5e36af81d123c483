#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "evidence/frame_judge.hpp"
#include "evidence/names.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/runtime/scenario_program.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

using evidence::Kind;
using Role = evidence::RelatedPlace::Role;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr ScenarioProgram replayed{"replayed"};

std::vector<Kind> kinds_found(const SimulatedRun& run) {
  EXPECT_TRUE(run.log.complete) << run.errors;
  return kinds_in(run);
}

std::vector<int> related_lines(const evidence::Finding& finding, Role role) {
  std::vector<int> lines;
  for (const evidence::RelatedPlace& place : finding.site->related) {
    const evidence::Frame* const frame = evidence::FrameJudge().user_frame(place.frames);
    if (place.role == role && frame != nullptr) lines.push_back(frame->line);
  }
  return lines;
}

/// The program prints the addresses that must race.
void expect_races_where_printed(const SimulatedRun& run) {
  std::set<std::string> found;
  for (const evidence::Finding& finding : run.log.findings) {
    EXPECT_EQ(finding.kind, Kind::race);
    found.insert(evidence::format_address(finding.address.value_or(0)));
  }
  const auto printed = split_lines(run.output);
  EXPECT_GE(printed.size(), 5U);
  EXPECT_EQ(found, std::set<std::string>(printed.begin(), printed.end()));
}

TEST(Graphs, FindingsNameTheCaptureAndTheReplay) {
  struct Row {
    const char* scenario;
    Kind kind;
    const char* capture;
    const char* replay;
  };
  for (const Row& row : {
           Row{"stale_argument", Kind::use_after_free, "the stale capture", "the stale replay"},
           Row{"bad_update", Kind::out_of_bounds, "the update", "the updated replay"},
           Row{"copy_from_freed_memory", Kind::use_after_free, "the orphaned copy",
               "the orphaned replay"},
           Row{"source_refilled", Kind::race, "the refilled copy", "the refilled replay"},
           Row{"source_has_returned", Kind::dead_frame, "the local's copy", "the local's replay"},
           Row{"memory_is_fresh_at_each_launch", Kind::uninitialized, "the fresh read",
               "the fresh replay"},
       }) {
    SCOPED_TRACE(row.scenario);
    const SimulatedRun run = replayed.run(row.scenario);
    ASSERT_THAT(run.log.findings, ::testing::Not(IsEmpty())) << run.errors;
    const evidence::Finding& first = run.log.findings.front();
    EXPECT_EQ(first.kind, row.kind);
    EXPECT_THAT(related_lines(first, Role::capture), ElementsAre(replayed.line(row.capture)));
    EXPECT_THAT(related_lines(first, Role::replay), ElementsAre(replayed.line(row.replay)));
    EXPECT_THAT(step_lines(first),
                ::testing::IsSupersetOf({replayed.line(row.capture), replayed.line(row.replay)}));
  }
}

TEST(Graphs, AStoryTellsWhatTheHostPreparedBeforeTheCapture) {
  const SimulatedRun run = replayed.run("overrun");
  ASSERT_THAT(run.log.findings, ::testing::Not(IsEmpty())) << run.errors;
  const std::vector<int> told = step_lines(run.log.findings.front());
  const std::vector<int> in_order{replayed.line("the bad index"),
                                  replayed.line("the overrun's capture"),
                                  replayed.line("the overrun's replay")};
  EXPECT_NE(std::search(told.begin(), told.end(), in_order.begin(), in_order.end()), told.end())
      << ::testing::PrintToString(told);
}

TEST(Graphs, AMissingEdgeIsARaceAndGivesTheOldValue) {
  const SimulatedRun run = replayed.run("missing_edge");
  ASSERT_THAT(kinds_found(run), ElementsAre(Kind::race));
  EXPECT_EQ(run.output, "cells\t7 0 \n");
  const evidence::Finding& race = run.log.findings.front();
  EXPECT_THAT(race.site->title, HasSubstr("Race between graph nodes"));
  EXPECT_THAT(related_lines(race, Role::capture),
              ElementsAre(replayed.line("the consumer"), replayed.line("the producer")));
  EXPECT_THAT(related_lines(race, Role::replay), ElementsAre(replayed.line("the racing replay")));
}

TEST(Graphs, NodesRaceJustWhereNoPathJoinsThem) {
  expect_races_where_printed(replayed.run("random_graphs"));
}

TEST(Graphs, TheirMemoryLivesFromALaunchToItsFree) {
  EXPECT_THAT(kinds_found(replayed.run("memory_before_any_launch")), ElementsAre(Kind::race));
  EXPECT_THAT(kinds_found(replayed.run("memory_after_its_free")),
              ElementsAre(Kind::use_after_free));
  EXPECT_THAT(kinds_found(replayed.run("memory_never_freed")), ElementsAre(Kind::leak));
}

TEST(Graphs, WhatIsNotModelledIsNamed) {
  const SimulatedRun run = replayed.run("device_launch");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.errors, HasSubstr("cudaGraphInstantiateFlagDeviceLaunch"));
}

TEST(ManyStreams, RaceJustWhereTheyShareBytes) {
  expect_races_where_printed(replayed.run("crowd_of_streams"));
}

TEST(ManyStreams, AreOrderedByALongChainOfEvents) {
  // Only the last stream does not wait.
  const SimulatedRun run = replayed.run("chain_of_streams");
  ASSERT_THAT(run.log.findings, ::testing::Not(IsEmpty()));
  for (const evidence::Finding& finding : run.log.findings) {
    EXPECT_EQ(finding.kind, Kind::race);
    EXPECT_THAT(finding.site->details, ::testing::Contains(::testing::HasSubstr("stream 700")));
  }
}

class DeclaredPools : public ::testing::Test {
 protected:
  void SetUp() override {
    static const SimulatedRun probe = replayed.run("blocks_at_two_times");
    if (probe.status == skipped_status) GTEST_SKIP() << probe.output;
  }

  static int pool_line(const std::string& comment) {
    return line_holding(source_dir() / "tests/simulator/conformance/programs/pool.cuh",
                        "// " + comment);
  }
};

TEST_F(DeclaredPools, AnOverrunIsMeasuredFromABlock) {
  const SimulatedRun run = replayed.run("past_a_block");
  ASSERT_THAT(kinds_found(run), ::testing::Contains(Kind::out_of_bounds));
  const evidence::Finding& overrun = run.log.findings.front();
  EXPECT_EQ(overrun.nearest, (evidence::NearestAllocation{evidence::Relation::after, 1,
                                                          overrun.address.value_or(0) - 32, 32}));
  EXPECT_THAT(related_lines(overrun, Role::allocation), ElementsAre(pool_line("declares a block")));
}

TEST_F(DeclaredPools, AUseAfterUnregisteringNamesThatCall) {
  const SimulatedRun run = replayed.run("block_given_back");
  ASSERT_THAT(kinds_found(run), ::testing::Contains(Kind::use_after_free));
  EXPECT_THAT(related_lines(run.log.findings.front(), Role::release),
              ElementsAre(pool_line("takes a block back")));
}

TEST_F(DeclaredPools, WorkSeesTheBlocksOfItsIssue) {
  EXPECT_THAT(kinds_found(replayed.run("blocks_at_two_times")), IsEmpty());
}

TEST_F(DeclaredPools, ABlockReusedByAnotherStreamRaces) {
  EXPECT_THAT(kinds_found(replayed.run("block_reused_by_another_stream")), ElementsAre(Kind::race));
}

TEST_F(DeclaredPools, ABadDeclarationIsAFindingButNoCudaError) {
  const SimulatedRun run = replayed.run("bad_declarations");
  EXPECT_THAT(kinds_found(run), ElementsAre(Kind::other, Kind::other));
  EXPECT_EQ(run.output, "cudaGetLastError(): cudaSuccess\n");
}

}  // namespace
}  // namespace casebook::testing
