#include "simulator/runtime/scenario_program.hpp"

#include <gmock/gmock.h>

#include "evidence/simulator_log.hpp"
#include "testing/paths.hpp"

namespace casebook::testing {
namespace {

constexpr const char* folder = "tests/simulator/runtime/programs";

}  // namespace

SimulatedRun ScenarioProgram::run(const std::string& scenario) const {
  return simulate(binary_dir() / folder / name, scenario,
                  {{evidence::simulator_log::trace_variable, "1"}});
}

int ScenarioProgram::line(const std::string& comment) const {
  return line_holding((source_dir() / folder / name).concat(".cu"), "// " + comment + "\n");
}

void ScenarioProgram::expect_run(const std::string& scenario,
                                 const std::vector<evidence::Kind>& kinds,
                                 const std::string& output) const {
  SCOPED_TRACE(scenario);
  const SimulatedRun result = run(scenario);
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_TRUE(result.log.complete);
  EXPECT_THAT(result.log.partial, ::testing::IsEmpty());
  EXPECT_EQ(kinds_in(result), kinds) << result.log.log;
  EXPECT_EQ(result.output, output);
}

void ScenarioProgram::expect_finding(const std::string& scenario, evidence::Kind kind,
                                     const std::string& comment) const {
  SCOPED_TRACE(scenario);
  const SimulatedRun result = run(scenario);
  ASSERT_THAT(kinds_in(result), ::testing::ElementsAre(kind)) << result.log.log;
  EXPECT_EQ(user_line(result.log.findings[0]), line(comment));
}

void ScenarioProgram::expect_plain_crash(const std::string& scenario) const {
  const SimulatedRun result = run(scenario);
  EXPECT_EQ(result.status, -1);
  EXPECT_THAT(kinds_in(result), ::testing::IsEmpty());
}

std::vector<evidence::Kind> kinds_in(const SimulatedRun& run) {
  std::vector<evidence::Kind> kinds;
  kinds.reserve(run.log.findings.size());
  for (const evidence::Finding& finding : run.log.findings) kinds.push_back(finding.kind);
  return kinds;
}

std::vector<int> step_lines(const evidence::Finding& finding) {
  std::vector<int> lines;
  lines.reserve(finding.site->trace.size());
  for (const evidence::TraceStep& step : finding.site->trace) lines.push_back(step.where.line);
  return lines;
}

}  // namespace casebook::testing
