#include "simulator/runtime/graphs/executable.hpp"

#include <algorithm>
#include <utility>

namespace casebook::simulator {
namespace {

using Outline = Executable::Outline;

NodeList exits_of(GraphStore& store, cudaGraph_t graph) {
  NodeList exits = store.graph(graph).nodes;
  std::erase_if(exits, [&](auto node) { return !store.node(node).dependents.empty(); });
  return exits;
}

/// The graph's roots come after the steps in `entry`.
Outline add_steps(Executable& executable, GraphStore& store, cudaGraph_t graph,
                  const std::vector<std::size_t>& entry) {
  Outline outline;
  std::map<cudaGraphNode_t, std::size_t> indexes;
  for (const cudaGraphNode_t handle : store.in_order(graph)) {
    const GraphNode& source = store.node(handle);
    Outline::Node node;
    std::vector<std::size_t> after = source.dependencies.empty() ? entry : decltype(after){};
    for (const cudaGraphNode_t before : source.dependencies) {
      node.dependencies.push_back(indexes.at(before));
      after.push_back(outline.nodes[indexes.at(before)].step);
    }
    if (const auto* const child = std::get_if<ChildGraph>(&source.task->work)) {
      node.child = std::make_shared<Outline>(add_steps(executable, store, child->graph, after));
      for (const std::size_t exit : node.child->exits)
        after.push_back(node.child->nodes[exit].step);
    }
    node.step = executable.steps.size();
    executable.steps.push_back({source.task, std::move(after)});
    executable.by_node[handle] = node;
    indexes[handle] = outline.nodes.size();
    outline.nodes.push_back(std::move(node));
  }
  for (const cudaGraphNode_t exit : exits_of(store, graph))
    outline.exits.push_back(indexes.at(exit));
  return outline;
}

/// A step joins a lane only if it follows that lane's last step, so lanes add no order.
void assign_lanes(Executable& executable) {
  std::vector<std::size_t> last_in_lane;
  // For each step, the last step of each lane that it follows or is.
  std::vector<std::map<std::size_t, std::size_t>> follows(executable.steps.size());
  for (std::size_t index = 0; index < executable.steps.size(); ++index) {
    Executable::Step& step = executable.steps[index];
    auto& known = follows[index];
    for (const std::size_t before : step.after) {
      for (const auto& [lane, last] : follows[before]) {
        if (last == last_in_lane[lane]) known[lane] = last;
      }
    }
    step.lane = known.empty() ? last_in_lane.size() : known.begin()->first;
    if (known.empty()) last_in_lane.emplace_back();
    known[step.lane] = last_in_lane[step.lane] = index;
  }
  executable.lane_count = std::max<std::size_t>(last_in_lane.size(), 1);
}

/// Pairs nodes as CUDA does: the exits in their order, then the dependencies of each pair in
/// theirs.
class NodePairing {
 public:
  NodePairing(const Executable& executable, GraphStore& store)
      : executable_(executable), store_(store) {}

  /// Returns false at the first difference, which `failure` then describes.
  bool pair_graph(const Outline& outline, cudaGraph_t graph) {
    constexpr auto changed = cudaGraphExecUpdateErrorTopologyChanged;
    if (store_.graph(graph).nodes.size() != outline.nodes.size()) return fail({changed});
    const NodeList exits = exits_of(store_, graph);
    if (exits.size() > outline.exits.size()) return fail({changed, exits.back()});
    if (exits.size() < outline.exits.size()) return fail({changed});

    NodeList partners(outline.nodes.size());
    for (std::size_t i = 0; i < exits.size(); ++i) partners[outline.exits[i]] = exits[i];
    // An outline has each node after its dependencies, so this meets none that is unpaired.
    for (std::size_t index = outline.nodes.size(); index-- > 0;) {
      const Outline::Node& old = outline.nodes[index];
      const cudaGraphNode_t fresh = partners[index];
      const NodeList& dependencies = store_.node(fresh).dependencies;
      if (dependencies.size() != old.dependencies.size() || tasks.contains(fresh)) {
        return fail({changed, fresh});
      }
      for (std::size_t i = 0; i < dependencies.size(); ++i) {
        const cudaGraphNode_t known = std::exchange(partners[old.dependencies[i]], dependencies[i]);
        if (known != nullptr && known != dependencies[i]) {
          return fail({changed, fresh, dependencies[i]});
        }
      }
      if (!pair_node(old, fresh)) return false;
    }
    return true;
  }

  cudaGraphExecUpdateResultInfo failure{cudaGraphExecUpdateSuccess};
  std::map<cudaGraphNode_t, std::size_t> tasks;  ///< the step that each node's task is for

 private:
  bool pair_node(const Outline::Node& old, cudaGraphNode_t fresh) {
    const NodeWork& before = executable_.steps[old.step].task->work;
    const NodeWork& after = store_.node(fresh).task->work;
    if (before.index() != after.index())
      return fail({cudaGraphExecUpdateErrorNodeTypeChanged, fresh});
    if (!may_replace(before, after)) {
      return fail({std::holds_alternative<KernelCall>(after)
                       ? cudaGraphExecUpdateErrorAttributesChanged
                       : cudaGraphExecUpdateErrorParametersChanged,
                   fresh});
    }
    tasks[fresh] = old.step;
    return old.child == nullptr || pair_graph(*old.child, std::get<ChildGraph>(after).graph);
  }

  bool fail(const cudaGraphExecUpdateResultInfo& why) {
    failure = why;
    return false;
  }

  const Executable& executable_;
  GraphStore& store_;
};

}  // namespace

Executable instantiate(GraphStore& store, cudaGraph_t graph) {
  Executable executable;
  executable.outline = add_steps(executable, store, graph, {});
  assign_lanes(executable);
  return executable;
}

cudaGraphExecUpdateResultInfo update(Executable& executable, const Outline& outline,
                                     GraphStore& store, cudaGraph_t graph) {
  NodePairing pairing(executable, store);
  if (!pairing.pair_graph(outline, graph)) return pairing.failure;
  for (const auto& [node, step] : pairing.tasks)
    executable.steps[step].task = store.node(node).task;
  return {cudaGraphExecUpdateSuccess};
}

bool may_replace(const NodeWork& old, const NodeWork& fresh) {
  if (const auto* const kernel = std::get_if<KernelCall>(&old)) {
    return kernel->is_cooperative == std::get<KernelCall>(fresh).is_cooperative;
  }
  const auto* const before = std::get_if<Fill>(&old);
  if (before == nullptr) return true;
  const Fill& after = std::get<Fill>(fresh);
  if (before->extent.height != after.extent.height) return false;
  return before->extent.height == 1 || (before->extent.width == after.extent.width &&
                                        before->element_size == after.element_size &&
                                        before->to.layout.row_pitch == after.to.layout.row_pitch);
}

}  // namespace casebook::simulator
