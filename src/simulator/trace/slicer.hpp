#pragma once

#include "evidence/facts/value_slice.hpp"
#include "simulator/machine/warp.hpp"
#include "simulator/trace/losses.hpp"
#include "simulator/trace/memory_objects.hpp"
#include "simulator/trace/value_graph.hpp"

namespace casebook::simulator::trace {

/// The values that feed the address of the warp's present access, with all that is needed to word
/// them once the program and its sources are gone. Of too many, it keeps those nearest to the
/// address and to the earliest loss.
evidence::facts::ValueSlice cut_slice(const ValueGraph& graph, ValueId address, const Blame& blame,
                                      const Warp& warp, const Symbolize& symbolize);

}  // namespace casebook::simulator::trace
