#pragma once

#include "evidence/trace.hpp"
#include "simulator/checks/findings.hpp"
#include "simulator/trace/losses.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// A few sentences on how the lane computed the address that its warp is accessing.
evidence::Trace narrate(const ValueGraph& graph, ValueId address, const Blame& blame,
                        const Warp& warp, unsigned lane, const Findings& findings);

}  // namespace casebook::simulator::trace
