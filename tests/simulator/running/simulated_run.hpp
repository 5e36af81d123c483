#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "evidence/run.hpp"

namespace casebook::testing {

/// With which a scenario says that this toolkit cannot build it. It prints why.
inline constexpr int skipped_status = 77;

struct SimulatedRun {
  evidence::Run log;  ///< empty if the program wrote none
  std::string output;
  std::string errors;  ///< its stderr
  int status = 0;      ///< -1 if it did not exit by itself
};

/// Runs a CUDA program on this build's simulator, with the scenario, if any, as its argument.
SimulatedRun simulate(const std::filesystem::path& program, const std::string& scenario,
                      const std::map<std::string, std::string>& environment = {});

/// The line of a source file that holds the text; 0 if none does.
int line_holding(const std::filesystem::path& source, const std::string& text);

/// Of the innermost frame in the program's own code; 0 if there is none.
int user_line(const evidence::Finding& finding);

}  // namespace casebook::testing
