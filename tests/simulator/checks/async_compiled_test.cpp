// Mistakes with libcu++'s barriers and pipelines, optimised and under -G, on both schedules.
#include <gmock/gmock.h>

#include <tuple>

#include "evidence/recording/file.hpp"
#include "evidence/recording/request.hpp"
#include "evidence/simulator_log.hpp"
#include "simulator/running/simulated_run.hpp"
#include "support/files.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

class AsyncMistakes : public ::testing::TestWithParam<std::tuple<const char*, const char*>> {
 protected:
  static constexpr const char* program = "tests/simulator/checks/programs/async_mistakes";

  /// The lines of the first finding's steps.
  static std::vector<int> story_lines(const std::string& scenario, evidence::Kind kind) {
    const auto [build, schedule] = GetParam();
    const SimulatedRun run = simulate(binary_dir() / (std::string(program) + build), scenario,
                                      {{evidence::simulator_log::trace_variable, "1"},
                                       {evidence::simulator_log::schedule_variable, schedule},
                                       {evidence::simulator_log::budget_variable, "20000000"}});
    std::vector<int> lines;
    if (run.log.findings.empty() || run.log.findings[0].kind != kind) return lines;
    for (const evidence::TraceStep& step : run.log.findings[0].site->trace)
      lines.push_back(step.where.line);
    return lines;
  }

  static int line(const std::string& mark) {
    return line_holding(source_dir() / (std::string(program) + ".cu"), "// " + mark);
  }
};

TEST_P(AsyncMistakes, AWaitThatNothingEndsIsADeadlockThoughItReadsTheClock) {
  if (const auto [build, schedule] = GetParam();
      *build != 0 && schedule == std::string("hostile")) {
    GTEST_SKIP() << "the parted lanes seldom come round at once, so the cycle may go unproved";
  }
  EXPECT_THAT(story_lines("leavers", evidence::Kind::deadlock),
              ElementsAre(line("leavers: init"), line("leavers: wait"), line("leavers: wait")));
  EXPECT_THAT(story_lines("no_release", evidence::Kind::deadlock), IsSupersetOf({line("acquire")}));
}

TEST_P(AsyncMistakes, ARaceIsToldOnTheUsersLines) {
  EXPECT_THAT(story_lines("prior", evidence::Kind::race),
              ElementsAre(line("prior: copy"), line("prior: commit"), line("prior: wait"),
                          line("prior: read")));
  EXPECT_THAT(story_lines("early_release", evidence::Kind::race),
              IsSupersetOf({line("refill"), line("consume")}));
}

INSTANTIATE_TEST_SUITE_P(Builds, AsyncMistakes,
                         ::testing::Combine(::testing::Values("", ".debug"),
                                            ::testing::Values("lockstep", "hostile")),
                         [](const auto& test) {
                           return std::string(test.index < 2 ? "Optimised_" : "Debug_") +
                                  std::get<1>(test.param);
                         });

/// The conformance suite runs the optimised build of this program.
TEST(AsyncUnderG, CorrectCodeIsCleanAndPrintsWhatAGpuDid) {
  int scenarios = 0;
  for (const std::filesystem::directory_entry& recorded : std::filesystem::directory_iterator(
           source_dir() / "tests/simulator/conformance/recorded/async")) {
    ++scenarios;
    const std::string text = read_file(recorded.path());
    for (const char* schedule : {"lockstep", "hostile"}) {
      const SimulatedRun run = simulate(
          binary_dir() / "tests/simulator/checks/programs/async.debug", recorded.path().stem(),
          {{evidence::simulator_log::schedule_variable, schedule}});
      EXPECT_EQ(run.output, text.substr(0, text.find("========= "))) << recorded;
      EXPECT_TRUE(run.log.complete && run.log.findings.empty()) << recorded << run.log.log;
    }
  }
  EXPECT_GT(scenarios, 10);
}

TEST(AsyncUnderG, ARecordingGivesTheCopiedBytesToTheCopysLine) {
  namespace rec = evidence::recording;
  const std::string program = "tests/simulator/checks/programs/async_mistakes";
  const TemporaryFolder folder;
  simulate(binary_dir() / (program + ".debug"), "prior",
           {{rec::file_variable, folder.path() / "recording"}});
  const rec::Recording recording = rec::from_file(read_file(folder.path() / "recording"));
  const rec::Fault& race = recording.faults.at(0);
  const rec::Spot copy = race.other.value_or(rec::Spot{});
  EXPECT_EQ(recording.visits.at(copy.visit).line.number,
            line_holding(source_dir() / (program + ".cu"), "// prior: copy"));
  const rec::MemoryAccess& write = recording.accesses.at(copy.access);
  EXPECT_EQ(write.access, evidence::Access::write);
  EXPECT_EQ(recording.bytes.at(write.bytes), std::byte{1});
  EXPECT_EQ(recording.bytes.at(recording.accesses.at(race.spot.access).bytes), std::byte{0x6b});
}

}  // namespace
}  // namespace casebook::testing
