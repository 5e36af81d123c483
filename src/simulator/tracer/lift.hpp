#pragma once

#include <vector>

#include "simulator/tracer/value_graph.hpp"

namespace casebook::simulator::tracer {

/// The result of an instruction that only computes. `result` has its bits and its spot.
ValueId lift(const Instruction& instruction, std::vector<ValueId> sources, Value result,
             ValueGraph& graph);

}  // namespace casebook::simulator::tracer
