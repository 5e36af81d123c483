#include "simulator/machine/flow_order.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// Splits a graph into its loops with Tarjan's algorithm, then each loop again without its head.
class FlowSorter {
 public:
  explicit FlowSorter(const FlowGraph& graph)
      : graph_(graph),
        state_(graph.size(), State::open),
        number_(graph.size()),
        low_(graph.size()) {}

  Nodes sort() && {
    // A stack of the parts still to place, the next one on top; a part's head is its first node.
    std::vector<Nodes> parts;
    find_components(0, parts);
    Nodes order;
    while (!parts.empty()) {
      const Nodes part = std::move(parts.back());
      parts.pop_back();
      const std::uint32_t head = part.front();
      order.push_back(head);
      for (const std::uint32_t node : part) state_[node] = node == head ? State::done : State::open;
      for (const std::uint32_t next : graph_[head]) {
        if (state_[next] == State::open) find_components(next, parts);
      }
    }
    return order;
  }

 private:
  enum class State : std::uint8_t { open, on_stack, done };

  /// Appends the strongly connected components that `root` reaches, each after those it leads to.
  void find_components(std::uint32_t root, std::vector<Nodes>& components) {
    Nodes unplaced;
    std::vector<std::pair<std::uint32_t, std::size_t>> path;
    const auto enter = [&](std::uint32_t node) {
      number_[node] = low_[node] = ++visits_;
      state_[node] = State::on_stack;
      unplaced.push_back(node);
      path.emplace_back(node, 0);
    };
    enter(root);
    while (!path.empty()) {
      const auto [node, edge] = path.back();
      if (edge < graph_[node].size()) {
        ++path.back().second;
        const std::uint32_t next = graph_[node][edge];
        if (state_[next] == State::on_stack) low_[node] = std::min(low_[node], number_[next]);
        if (state_[next] == State::open) enter(next);
        continue;
      }
      path.pop_back();
      if (!path.empty()) low_[path.back().first] = std::min(low_[path.back().first], low_[node]);
      if (low_[node] != number_[node]) continue;
      const auto head = std::find(unplaced.rbegin(), unplaced.rend(), node).base() - 1;
      for (const std::uint32_t member : components.emplace_back(head, unplaced.end())) {
        state_[member] = State::done;
      }
      unplaced.erase(head, unplaced.end());
    }
  }

  const FlowGraph& graph_;
  std::vector<State> state_;
  std::vector<std::uint64_t> number_;
  std::vector<std::uint64_t> low_;
  std::uint64_t visits_ = 0;
};

}  // namespace

std::vector<std::uint32_t> flow_order(const FlowGraph& graph) { return FlowSorter(graph).sort(); }

}  // namespace casebook::simulator
