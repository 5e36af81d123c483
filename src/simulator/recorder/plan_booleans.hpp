#pragma once

#include "simulator/checks/source_text.hpp"
#include "simulator/recorder/function_plan.hpp"

namespace casebook::simulator::recorder {

/// nvcc's debug information leaves out each value that a `bool` variable gets from a condition, and
/// the variable too if it has no other. This adds those that their lines plainly assign.
void plan_booleans(const Function& function, Lines& lines, SourceText& sources, rec::Recording& out,
                   FunctionPlan& plan);

}  // namespace casebook::simulator::recorder
