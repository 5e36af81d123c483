#pragma once

#include "simulator/recorder/function_plan.hpp"

namespace casebook::simulator::recorder {

/// Finds the instructions that set variables in registers, and silences the moves that only carry a
/// value to where paths meet.
void plan_assignments(const Function& function, FunctionPlan& plan);

/// A constant has no instruction, so it is set by the first one that has it in sight. The
/// instructions must have their lines.
void plan_constants(FunctionPlan& plan);

}  // namespace casebook::simulator::recorder
