#pragma once

#include "simulator/checks/source_text.hpp"
#include "simulator/recorder/function_plan.hpp"

namespace casebook::simulator::recorder {

/// Gives each instruction its line, with library code folded into the user's, and decides which
/// are no reason for a step. Each must have the innermost body and scope that claim it.
void plan_steps(const Function& function, Lines& lines, SourceText& sources, FunctionPlan& plan);

}  // namespace casebook::simulator::recorder
