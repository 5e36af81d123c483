#pragma once

#include <string>
#include <vector>

#include "simulator/running/simulated_run.hpp"

namespace casebook::testing {

/// One of `programs/`, run with stories on. Its comments name the lines that tests expect.
struct ScenarioProgram {
  const char* name;

  SimulatedRun run(const std::string& scenario) const;
  int line(const std::string& comment) const;

  /// It ends well with those findings, and all of it was checked.
  void expect_run(const std::string& scenario, const std::vector<evidence::Kind>& kinds,
                  const std::string& output = "") const;
  /// The run's only finding is on that comment's line.
  void expect_finding(const std::string& scenario, evidence::Kind kind,
                      const std::string& comment) const;
  /// It dies of a signal, with no finding.
  void expect_plain_crash(const std::string& scenario) const;
};

std::vector<evidence::Kind> kinds_in(const SimulatedRun& run);
std::vector<int> step_lines(const evidence::Finding& finding);

}  // namespace casebook::testing
