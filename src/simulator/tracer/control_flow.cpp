#include "simulator/tracer/control_flow.hpp"

#include <utility>

#include "simulator/machine/loops.hpp"

namespace casebook::simulator::tracer {
namespace {

constexpr std::uint32_t unset = UINT32_MAX;

/// With one more node, the last, to which every way out leads.
FlowGraph graph_with_exit(const Function& function) {
  FlowGraph graph = flow_graph(function);
  const auto exit = static_cast<std::uint32_t>(graph.size());
  for (std::uint32_t node = 0; node < exit; ++node) {
    const Instruction& instruction = function.code[node];
    const Effects::Flow flow = instruction.effects.flow;
    if (flow == Effects::Flow::abort && !instruction.guarded) graph[node].clear();
    if (flow == Effects::Flow::leave || flow == Effects::Flow::abort) {
      graph[node].insert(graph[node].begin(), exit);
    }
  }
  graph.emplace_back();
  return graph;
}

/// The nodes that reach the exit, in the post-order of a search backwards from it.
std::vector<std::uint32_t> backward_post_order(const FlowGraph& graph) {
  FlowGraph before(graph.size());
  for (std::uint32_t node = 0; node < graph.size(); ++node) {
    for (const std::uint32_t next : graph[node]) before[next].push_back(node);
  }
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::uint32_t> path{static_cast<std::uint32_t>(graph.size() - 1)};
  while (!path.empty()) {
    std::vector<std::uint32_t>& left = before[path.back()];
    if (left.empty()) {
      order.push_back(path.back());
      path.pop_back();
      continue;
    }
    const std::uint32_t node = left.back();
    left.pop_back();
    if (!seen[node]) path.push_back(node);
    seen[node] = true;
  }
  return order;
}

/// Immediate post-dominators, by iterating to a fixed point. An endless loop's is the exit.
std::vector<std::uint32_t> meeting_points(const FlowGraph& graph) {
  const std::vector<std::uint32_t> order = backward_post_order(graph);
  std::vector<std::uint32_t> rank(graph.size());
  for (std::uint32_t index = 0; index < order.size(); ++index) rank[order[index]] = index;
  const std::uint32_t exit = order.back();
  std::vector<std::uint32_t> meeting(graph.size(), unset);
  meeting[exit] = exit;
  const auto common = [&](std::uint32_t one, std::uint32_t other) {
    while (one != other) {
      std::uint32_t& lower = rank[one] < rank[other] ? one : other;
      lower = meeting[lower];
    }
    return one;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
      std::uint32_t found = unset;
      for (const std::uint32_t next : graph[*node]) {
        if (meeting[next] != unset) found = found == unset ? next : common(found, next);
      }
      has_changed |= std::exchange(meeting[*node], found) != found;
    }
  }
  for (std::uint32_t& point : meeting) point = point == unset ? exit : point;
  return meeting;
}

}  // namespace

ControlFlow::ControlFlow(const Function& function) : code_(function.code), controls_(code_.size()) {
  const FlowGraph graph = graph_with_exit(function);
  meeting_ = meeting_points(graph);
  for (std::uint32_t node = 0; node < code_.size(); ++node) {
    const Instruction& instruction = code_[node];
    for (const Operand& written : instruction.destinations())
      writers_[written.offset].push_back(&instruction);
    if (!instruction.guarded || graph[node].size() != 2) continue;
    for (const bool is_taken : {true, false}) {
      for (std::uint32_t at = graph[node][is_taken ? 0 : 1];
           at != meeting_[node] && at < code_.size(); at = meeting_[at]) {
        controls_[at].push_back({&instruction, is_taken});
      }
    }
  }
}

const std::vector<const Instruction*>& ControlFlow::writers_of(Operand operand) const {
  static const std::vector<const Instruction*> nobody;
  const auto found = writers_.find(operand.offset);
  return operand.bank == Operand::Bank::registers && found != writers_.end() ? found->second
                                                                             : nobody;
}

bool ControlFlow::is_short_circuit(const Instruction& branch) const {
  const std::uint32_t point = meeting_[position_of(branch)];
  return point < code_.size() && code_[point].opcode == Opcode::move &&
         code_[point].type.is_predicate();
}

}  // namespace casebook::simulator::tracer
