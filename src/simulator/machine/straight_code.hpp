#pragma once

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// Whether all it does is to compute its results, from its sources or the kernel's parameters.
bool is_computation(const Instruction& instruction);

class Warp;

/// Fills in Instruction::straight_run, settled_run and is_settled. It needs the ranks.
void find_straight_code(Function& function);

/// Runs the kernel's settled instructions in all lanes. Its call must be the one selected.
void settle(Warp& warp, const Function& kernel);

}  // namespace casebook::simulator
