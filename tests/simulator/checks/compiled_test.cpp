// The checks on what nvcc makes of real source, optimised and under -G.
#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "evidence/frame_judge.hpp"
#include "evidence/names.hpp"
#include "simulator/running/simulated_run.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

TEST(Compiled, CorrectCodeYieldsNoFinding) {
  for (const char* program : {"correct", "correct.debug"}) {
    const SimulatedRun result =
        simulate(binary_dir() / "tests/simulator/checks/programs" / program, "");
    EXPECT_EQ(result.output, "4498500 192 191 4\n") << program;
    EXPECT_TRUE(result.log.complete) << program;
    for (const evidence::Finding& finding : result.log.findings) {
      ADD_FAILURE() << program << ": " << finding.site->title << " on line " << user_line(finding);
    }
  }
}

void expect_marked_fault(const evidence::Run& log, const std::filesystem::path& source,
                         const std::string& scenario, bool is_debug) {
  ASSERT_FALSE(log.findings.empty());
  const evidence::Finding& finding = log.findings.front();
  const std::string mark = "// " + scenario + ": " + std::string(evidence::name_of(finding.kind));
  const int line = line_holding(source, mark);
  ASSERT_NE(line, 0) << finding.site->title;
  // Under -G, library code that is inlined has no line of its caller's.
  if (is_debug && line_holding(source, mark + ", inlined") != 0) return;
  // Either access of a race can be the later one.
  std::vector<int> lines{user_line(finding)};
  for (const evidence::RelatedPlace& place : finding.site->related) {
    const evidence::Frame* const frame = evidence::FrameJudge().user_frame(place.frames);
    if (finding.kind == evidence::Kind::race && frame != nullptr) lines.push_back(frame->line);
  }
  EXPECT_THAT(lines, ::testing::Contains(line));
}

/// See programs/twins.cuh.
void expect_twins_told_apart(const std::string& name) {
  const std::filesystem::path folder = "tests/simulator/checks/programs";
  for (const bool is_debug : {false, true}) {
    const auto program = binary_dir() / folder / (is_debug ? name + ".debug" : name);
    std::istringstream listing(simulate(program, "").output);
    int count = 0;
    for (std::string scenario, tool, state; listing >> scenario >> tool >> state; ++count) {
      SCOPED_TRACE(program.filename().string() + ' ' + scenario);
      const evidence::Run log = simulate(program, scenario).log;
      EXPECT_TRUE(log.complete);
      if (state == "faulty") {
        expect_marked_fault(log, source_dir() / folder / (name + ".cu"), scenario, is_debug);
      } else if (!log.findings.empty()) {
        ADD_FAILURE() << log.findings[0].site->title << " on line " << user_line(log.findings[0]);
      }
    }
    EXPECT_NE(count, 0);
  }
}

TEST(Compiled, AResultIsNoPeek) { expect_twins_told_apart("peeks"); }
TEST(Compiled, MissedBarriersAreFoundInBothBuilds) { expect_twins_told_apart("missed_barriers"); }
TEST(Compiled, ACollectiveInTheUsersKernelIsChecked) { expect_twins_told_apart("collectives"); }

}  // namespace
}  // namespace casebook::testing
