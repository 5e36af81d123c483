#pragma once

#include <optional>

#include "workshop/course/case.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// As the first of Compute Sanitizer's tools that can see it would report it.
std::optional<evidence::Finding> as_any_tool_sees(const evidence::Finding& simulated);

/// A check on the simulator, cut down to what a GPU and its tools would have shown. The verdict
/// stays. None if that is all that the simulator has to say.
std::optional<CheckResult> as_a_gpu_shows(const Case& exercise, const CheckResult& result);

}  // namespace casebook::workshop
