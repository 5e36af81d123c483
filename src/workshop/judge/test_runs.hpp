#pragma once

#include <optional>
#include <vector>

#include "workshop/judge/bench.hpp"
#include "workshop/judge/ruling.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// A result with that ruling, and no run.
CheckResult unrun_result(const Source& kernel, std::optional<evidence::Backend> backend,
                         const Ruling& ruling);

/// Runs a built test as often as a pass needs, the cheapest run first, and stops at a failure. That
/// gives one result of `repeats`. Tests go to a GPU only once the simulator has seen them end.
std::vector<CheckResult> run_tests(const Bench& bench, const Case& exercise, const Source& kernel,
                                   const Build& build, int repeats);

}  // namespace casebook::workshop
