#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "simulator/machine/flow_order.hpp"
#include "simulator/machine/function.hpp"

// The paths through a decoded function. Instructions are named by their index in its code.
namespace casebook::simulator {

FlowGraph flow_graph(const Function& function);

/// For each instruction, whether a path of at least one step leads there from one of `starts`,
/// through instructions that `may_enter` accepts.
template <typename MayEnter>
std::vector<bool> reached_from(const FlowGraph& graph, std::vector<std::uint32_t> starts,
                               MayEnter may_enter) {
  std::vector<bool> reached(graph.size());
  while (!starts.empty()) {
    const std::uint32_t node = starts.back();
    starts.pop_back();
    for (const std::uint32_t next : graph[node]) {
      if (reached[next] || !may_enter(next)) continue;
      reached[next] = true;
      starts.push_back(next);
    }
  }
  return reached;
}

inline std::vector<bool> reached_from(const FlowGraph& graph, std::vector<std::uint32_t> starts) {
  return reached_from(graph, std::move(starts), [](std::uint32_t) { return true; });
}

/// Ranks the instructions and finds the loops. A way back to a loop's head reports a round if a
/// barrier or a call can come before it in that round. One that cannot is no skipped round: it is
/// how the optimiser writes an inner loop that stands first in the outer one.
void analyse_flow(Function& function);

/// The instruction's handler, without that report.
Handler own_handler(const Function& function, const Instruction& instruction);

}  // namespace casebook::simulator
