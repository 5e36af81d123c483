#pragma once

#include <cstdint>
#include <vector>

namespace casebook::simulator {

/// For each node, the nodes that can follow it. Node 0 is the entry.
using FlowGraph = std::vector<std::vector<std::uint32_t>>;

/// Orders the nodes so that each comes after those that lead to it, and what follows a loop comes
/// after the whole loop. If the earliest lanes always run first, diverged lanes meet at the first
/// place that they have in common. The order in the PTX would not do: nvcc moves rare branches to
/// the end of a function. Unreachable nodes are left out.
std::vector<std::uint32_t> flow_order(const FlowGraph& graph);

}  // namespace casebook::simulator
