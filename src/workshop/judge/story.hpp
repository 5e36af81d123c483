// The second look at a run on the simulator. The first follows no value, so a clean one pays
// nothing.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "evidence/facts/question.hpp"
#include "workshop/judge/bench.hpp"
#include "workshop/run/execution.hpp"

namespace casebook::workshop {

/// One program, as it ran and as a -G build.
struct TracedProgram {
  const Device& simulator;
  const JobOptions& job;
  RunRequest as_run;
  /// Builds it on first use. Empty for a program that the user built. Throws CompileError.
  std::function<RunRequest()> debug_build;
};

/// Gives the run its story: of the line that `why` names, else of its first finding, else of a
/// division by zero if it failed for no known reason. `took` is the run's own time. Throws
/// InputError if no thread runs that line.
void add_story(const TracedProgram& program, const std::optional<evidence::facts::Question>& why,
               std::chrono::steady_clock::duration took, evidence::Run& run);

}  // namespace casebook::workshop
