#pragma once

#include "simulator/trace/tape.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// Replays one lane of a tape into a graph, through registers, calls and local memory. Returns the
/// address of the tape's last instruction, which is the access that the warp is making.
ValueId follow_address(const Tape& tape, const Warp& warp, unsigned lane, ValueGraph& graph);

}  // namespace casebook::simulator::trace
