#include "simulator/runtime/graphs/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {

cudaGraphNodeType type_of(const NodeWork& work) {
  constexpr std::array types = {cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,
                                cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,
                                cudaGraphNodeTypeGraph,     cudaGraphNodeTypeEmpty,
                                cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
                                cudaGraphNodeTypeMemAlloc,  cudaGraphNodeTypeMemFree};
  static_assert(types.size() == std::variant_size_v<NodeWork>);
  return types[work.index()];
}

std::shared_ptr<const Task> make_task(NodeWork work) {
  return std::make_shared<const Task>(
      Task{std::move(work), Runtime::current_call, capture_host_stack()});
}

cudaGraph_t GraphStore::clone(cudaGraph_t original) {
  require_no_memory_nodes(original, "be cloned, or be the child of another");
  const cudaGraph_t copy = create();
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (const cudaGraphNode_t handle : graph(original).nodes) {
    std::shared_ptr<const Task> task = node(handle).task;
    if (const auto* const child = std::get_if<ChildGraph>(&task->work)) {
      task = std::make_shared<const Task>(Task{embed(child->graph), task->call, task->stack});
    }
    GraphNode& twin = node(twins[handle] = add_node(copy, {}, std::move(task)));
    twin.original = handle;
    twin.hints = node(handle).hints;
  }
  for (const auto& [handle, twin] : twins) {
    for (const cudaGraphNode_t before : node(handle).dependencies) {
      add_edge(copy, twins.at(before), twin);
    }
  }
  return copy;
}

void GraphStore::destroy(cudaGraph_t handle) {
  const Graph destroyed = graphs_.take(handle);
  for (const cudaGraphNode_t member : destroyed.nodes) {
    const GraphNode gone = nodes_.take(member);
    if (const auto* const child = std::get_if<ChildGraph>(&gone.task->work)) destroy(child->graph);
  }
}

NodeList GraphStore::checked_nodes(cudaGraph_t handle, const cudaGraphNode_t* nodes,
                                   std::size_t count) {
  graph(handle);
  require(nodes != nullptr || count == 0, "The list of nodes is a null pointer.");
  NodeList list(nodes, nodes + count);
  for (const cudaGraphNode_t member : list) {
    require(node(member).graph == handle, "A node belongs to another graph.");
  }
  require(std::set(list.begin(), list.end()).size() == count, "A node is named twice.");
  return list;
}

cudaGraphNode_t GraphStore::add_node(cudaGraph_t handle, const NodeList& dependencies,
                                     std::shared_ptr<const Task> task) {
  Graph& owner = graph(handle);
  const cudaGraphNodeType type = type_of(task->work);
  if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree) {
    require(!owner.is_embedded, "A child graph cannot allocate or free memory.",
            cudaErrorNotSupported);
    owner.has_memory_nodes = true;
  }
  for (const cudaGraphNode_t before : dependencies) node(before);
  const cudaGraphNode_t added = nodes_.add({handle, std::move(task), dependencies});
  for (const cudaGraphNode_t before : dependencies) node(before).dependents.push_back(added);
  owner.nodes.push_back(added);
  return added;
}

void GraphStore::destroy_node(cudaGraphNode_t handle) {
  require_no_memory_nodes(node(handle).graph, "lose a node");
  const GraphNode gone = nodes_.take(handle);
  std::erase(graph(gone.graph).nodes, handle);
  for (const cudaGraphNode_t before : gone.dependencies)
    std::erase(node(before).dependents, handle);
  for (const cudaGraphNode_t after : gone.dependents) std::erase(node(after).dependencies, handle);
  if (const auto* const child = std::get_if<ChildGraph>(&gone.task->work)) destroy(child->graph);
}

void GraphStore::add_edge(cudaGraph_t handle, cudaGraphNode_t from, cudaGraphNode_t to) {
  checked_nodes(handle, std::array{from, to}.data(), 2);
  NodeList& dependencies = node(to).dependencies;
  require(std::ranges::find(dependencies, from) == dependencies.end(), "The edge exists already.");
  dependencies.push_back(from);
  node(from).dependents.push_back(to);
}

void GraphStore::remove_edge(cudaGraph_t handle, cudaGraphNode_t from, cudaGraphNode_t to) {
  checked_nodes(handle, std::array{from, to}.data(), 2);
  require_no_memory_nodes(handle, "lose an edge");
  require(std::erase(node(to).dependencies, from) != 0, "There is no such edge.");
  std::erase(node(from).dependents, to);
}

ChildGraph GraphStore::embed(cudaGraph_t child) {
  const cudaGraph_t copy = clone(child);
  graph(copy).is_embedded = true;
  return {copy};
}

NodeList GraphStore::in_order(cudaGraph_t handle) {
  const NodeList& nodes = graph(handle).nodes;
  std::map<cudaGraphNode_t, std::size_t> unmet;
  std::set<cudaGraphNode_t> ready;  // handles count up
  for (const cudaGraphNode_t member : nodes) {
    unmet[member] = node(member).dependencies.size();
    if (unmet[member] == 0) ready.insert(member);
  }
  NodeList order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const cudaGraphNode_t after : node(order.back()).dependents) {
      if (--unmet[after] == 0) ready.insert(after);
    }
  }
  require(order.size() == nodes.size(), "The graph's edges form a cycle.");
  return order;
}

void GraphStore::require_no_memory_nodes(cudaGraph_t handle, const char* action) {
  if (!graph(handle).has_memory_nodes) return;
  throw ApiFailure{cudaErrorNotSupported,
                   fmt::format("A graph that allocates or frees memory cannot {}.", action)};
}

}  // namespace casebook::simulator
