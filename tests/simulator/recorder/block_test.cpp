#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "recorded_run.hpp"
#include "support/text.hpp"

namespace casebook::testing {
namespace {

using evidence::Index3;
using evidence::Kind;

int line_at(const rec::Recording& recording, const rec::Spot& spot) {
  return recording.visits[spot.visit].line.number;
}

unsigned thread_at(const rec::Recording& recording, const rec::Spot& spot) {
  return recording.visits[spot.visit].warp * rec::lanes_in_a_warp + spot.lane;
}

/// The first of that line.
const rec::MemoryAccess& access_on(const rec::Recording& recording, const char* mark) {
  const auto visit = std::ranges::find(recording.visits, marked(mark),
                                       [](const rec::Visit& it) { return it.line.number; });
  return recording.accesses.at(recording.visits.at(visit - recording.visits.begin()).first_access);
}

const rec::Extent& extent_at(const rec::Object& object, std::uint64_t offset) {
  const auto after = std::ranges::upper_bound(object.extents, offset, {}, &rec::Extent::offset);
  return object.extents.at(after - object.extents.begin() - 1);
}

TEST(RecordedBlock, MemoryIsAsTheBlockFoundItWithItsWriters) {
  const rec::Recording recording =
      record("memory", {{"KERNEL", "rever"}, {"BLOCK", "1,0,0"}}).recording;
  ASSERT_EQ(recording.launches.size(), 3U);
  EXPECT_EQ(recording.launches[0].issued_at.number, marked("launch produce"));
  EXPECT_EQ(recording.launch, 1U);
  EXPECT_TRUE(recording.is_complete && recording.has_all_launches);

  const rec::MemoryAccess& load = access_on(recording, "fill tile");
  EXPECT_EQ(recording.offsets[load.offsets + 5], 4 * 69);
  EXPECT_EQ(hex_bytes(&recording.bytes[load.bytes + 4 * 5], 4), hex_of(205));
  const rec::Extent& element = extent_at(recording.objects[load.object], 4 * 69);
  EXPECT_EQ(hex_bytes(&recording.bytes[element.bytes], element.size), hex_of(205));
  const rec::OutsideWrite& producer = recording.outside_writes.at(element.writer);
  EXPECT_EQ(std::tuple(producer.launch, producer.block, producer.thread, producer.line.number),
            std::tuple(0U, Index3{2, 0, 0}, Index3{5, 0, 0}, marked("produce")));
  EXPECT_EQ(extent_at(recording.objects[load.object], 512).state, rec::Extent::State::unwritten);

  const rec::Object& result = recording.objects[access_on(recording, "atomic").object];
  EXPECT_EQ(recording.outside_writes.at(extent_at(result, 0).writer).line.number, marked("atomic"));
  const rec::OutsideWrite& memset = recording.outside_writes.at(extent_at(result, 4).writer);
  EXPECT_EQ(memset.call, "cudaMemset");
  EXPECT_EQ(memset.line.number, marked("memset"));

  const rec::Variable& tile = variable_named(recording, "tile");
  EXPECT_EQ(extent_at(recording.objects.at(tile.object), 0).state, rec::Extent::State::unwritten);
  EXPECT_EQ(recording.types[variable_named(recording, "spare").type].name, "float[4]");
  const rec::Object& factor = recording.objects.at(variable_named(recording, "factor").object);
  EXPECT_EQ(hex_bytes(&recording.bytes[extent_at(factor, 0).bytes], 4), hex_of(3));
}

TEST(RecordedBlock, HasItsMeetingsAndBothAccessesOfARace) {
  const rec::Recording recording = record("memory", {{"LAUNCH", "1"}}).recording;
  ASSERT_EQ(recording.meetings.size(), 3U);
  ASSERT_EQ(recording.meetings[0].arrivals.size(), 2U);
  EXPECT_EQ(recording.visits[recording.meetings[0].arrivals[1]].line.number, marked("barrier"));
  EXPECT_EQ(recording.meetings[1].kind, rec::Meeting::Kind::warp_exchange);
  EXPECT_EQ(recording.visits[recording.meetings[1].arrivals[0]].line.number, marked("shuffle"));
  const std::vector<ThreadStep> steps = steps_of(recording, 0);
  EXPECT_EQ(std::ranges::find(steps, marked("shuffle"), &ThreadStep::line)->values.at("next"),
            hex_of(3 * 130));

  const rec::Fault& race = recording.faults.at(0);
  EXPECT_EQ(race.kind, Kind::race);
  ASSERT_TRUE(race.other);
  const rec::Spot other = race.other.value_or(rec::Spot{});
  EXPECT_NE(thread_at(recording, race.spot), thread_at(recording, other));
  for (const rec::Spot& spot : {race.spot, other}) {
    EXPECT_EQ(line_at(recording, spot), marked("racing write"));
    EXPECT_EQ(recording.accesses.at(spot.access).access, evidence::Access::write);
  }
}

TEST(RecordedBlock, FaultingLanesStopAndTheOthersRunOn) {
  const auto [run, recording] = record("overrun", {{"BLOCK", "2,0,0"}});
  ASSERT_EQ(recording.faults.size(), 25U);
  const rec::Fault& first = recording.faults.front();
  EXPECT_EQ(first.title, run.log.findings.at(0).site->title);
  EXPECT_EQ(thread_at(recording, first.spot), 40U);
  EXPECT_TRUE(recording.accesses.at(first.spot.access).is_refused);
  EXPECT_EQ(recording.offsets[recording.accesses[first.spot.access].offsets], 4 * (1000 + 168));
  EXPECT_EQ(recording.faults.back().kind, Kind::assertion);
  EXPECT_EQ(steps_of(recording, 40).back().line, marked("overrun"));
  EXPECT_EQ(steps_of(recording, 3).back().line, marked("assert"));
  // Two whole blocks and 40 threads have each added one, once.
  const rec::MemoryAccess& count = access_on(recording, "healthy");
  EXPECT_EQ(std::popcount(count.lanes), 31);
  EXPECT_EQ(hex_bytes(&recording.bytes[count.bytes], 4), hex_of(168));

  const SimulatedRun ordinary = simulate(RECORDED_PROGRAM, "overrun");
  EXPECT_EQ(run.log.reported_errors, ordinary.log.reported_errors);
}

TEST(RecordedBlock, ASearchNamesTheBlockOfTheFirstFinding) {
  const rec::Recording recording = record("overrun", {{"THEN", "search"}}).recording;
  EXPECT_EQ(recording.block, (Index3{0, 0, 0}));
  EXPECT_TRUE(recording.faults.empty());
  EXPECT_EQ(recording.suspect.value_or(rec::Suspect{}).block, (Index3{2, 0, 0}));
}

TEST(RecordedBlock, MayComeAfterTheOneThatEndsTheLaunch) {
  const auto [run, recording] = record("overrun", {{"BLOCK", "3,0,0"}});
  EXPECT_EQ(recording.block, (Index3{3, 0, 0}));
  EXPECT_EQ(recording.faults.size(), 25U);
  EXPECT_FALSE(run.log.partial.empty());
}

TEST(RecordedBlock, AnUnwrittenValueIsFoundWhereItWasRead) {
  const rec::Recording recording = record("unwritten").recording;
  const rec::Fault& fault = recording.faults.at(0);
  EXPECT_EQ(fault.kind, Kind::uninitialized);
  EXPECT_EQ(thread_at(recording, fault.spot), 22U);
  EXPECT_EQ(line_at(recording, fault.spot), marked("unwritten shared"));
  EXPECT_NE(fault.spot.access, rec::none);
}

TEST(RecordedBlock, EveryOffendingThreadHasAFault) {
  const rec::Recording split = record("split").recording;
  EXPECT_EQ(split.faults.size(), 32U);
  EXPECT_EQ(line_at(split, split.faults.back().spot), marked("first barrier"));
  EXPECT_EQ(record("masked").recording.faults.size(), 24U);
  EXPECT_EQ(record("copy").recording.faults.size(), 256U);
}

TEST(RecordedBlock, AHungOneShowsWhoSpinsAndWhoWaits) {
  const rec::Recording recording = record("hang").recording;
  EXPECT_EQ(recording.faults.at(0).kind, Kind::deadlock);
  EXPECT_EQ(line_at(recording, recording.faults[0].spot), marked("spin"));
  EXPECT_GT(steps_of(recording, 0).size(), 10U);
  ASSERT_EQ(recording.meetings.size(), 1U);
  EXPECT_FALSE(recording.meetings[0].is_complete);
  EXPECT_EQ(steps_of(recording, 63).back().line, marked("held up"));
}

TEST(RecordedBlock, ALaterWindowGoesOnWhereTheOneBeforeEnds) {
  const rec::Recording first = record("long").recording;
  const rec::Recording second = record("long", {{"WINDOW", "1"}}).recording;
  EXPECT_GT(first.window.count, 1U);
  EXPECT_FALSE(first.is_complete);
  EXPECT_EQ(std::tuple(second.window.index, second.window.count),
            std::tuple(1U, first.window.count));
  std::string last_round;
  for (const ThreadStep& step : steps_of(first, 2)) {
    if (step.values.contains("round")) last_round = step.values.at("round");
  }
  const std::map<std::string, std::string> known = steps_of(second, 2).at(0).values;
  EXPECT_EQ(known.at("pair"), hex_of(std::array<std::int64_t, 2>{13, 5}));
  EXPECT_EQ(known.at("rounds"), hex_of(std::int64_t{85'000}));
  const rec::Assignment& resumed = *std::ranges::find_if(second.assignments, [&](const auto& set) {
    return second.variables[set.variable].name == "round";
  });
  EXPECT_EQ(hex_bytes(&second.bytes[resumed.bytes], 8), last_round);
  const rec::Object& out = second.objects[second.accesses.at(0).object];
  EXPECT_EQ(second.outside_writes.at(extent_at(out, 0).writer).line.number, marked("long body"));
}

TEST(RecordedBlock, AnEndlessOneIsStopped) {
  const auto [run, recording] = record("endless");
  EXPECT_FALSE(recording.is_complete || recording.has_all_launches || recording.visits.empty());
  EXPECT_FALSE(contains(run.output, "the end"));
}

TEST(RecordedBlock, MayBeTheLastOfAGridThatCannotBeRun) {
  const auto [run, recording] =
      record("huge", {{"BLOCK", "1999999999,0,0"}, {"SKIP", "1"}, {"THEN", "stop"}});
  EXPECT_EQ(steps_of(recording, 255).at(1).values.at("number"), hex_of(1'999'999'999));
  EXPECT_TRUE(recording.is_complete);
  EXPECT_FALSE(evidence::is_clean(run.log));
}

}  // namespace
}  // namespace casebook::testing
