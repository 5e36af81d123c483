#pragma once

#include <cstdint>
#include <vector>

#include "simulator/trace/idioms.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// Adds what an instruction that touches no memory did to its sources, as source-level operations.
/// `result` has the bits and the place of its destination.
ValueId lift(const Instruction& instruction, std::vector<ValueId> sources, Value result,
             ValueGraph& graph, Idioms& idioms);

}  // namespace casebook::simulator::trace
