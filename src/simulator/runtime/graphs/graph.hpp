#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "simulator/runtime/handles.hpp"
#include "simulator/runtime/kernel_call.hpp"
#include "simulator/runtime/transfer.hpp"

namespace casebook::simulator {

struct ChildGraph {
  cudaGraph_t graph;
};
struct NoWork {};
struct EventWait {
  cudaEvent_t event;
};
struct EventRecord {
  cudaEvent_t event;
};
struct GraphAllocation {
  const Allocation* allocation;
};
struct GraphFree {
  const Allocation* allocation;
};

using NodeWork = std::variant<KernelCall, Copy, Fill, cudaHostNodeParams, ChildGraph, NoWork,
                              EventWait, EventRecord, GraphAllocation, GraphFree>;

cudaGraphNodeType type_of(const NodeWork& work);

/// What a node does, and the call that said so. An executable graph shares it, so it never changes.
struct Task {
  NodeWork work;
  const char* call;
  HostStack stack;
};

/// For the current call.
std::shared_ptr<const Task> make_task(NodeWork work);

using NodeList = std::vector<cudaGraphNode_t>;

struct GraphNode {
  cudaGraph_t graph = nullptr;
  std::shared_ptr<const Task> task;
  NodeList dependencies;
  NodeList dependents;
  cudaGraphNode_t original = nullptr;  ///< of a clone
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> hints;
  /// What cudaGraphKernelNodeGetParams points to.
  std::vector<std::byte> shown_parameters;
  std::vector<void*> shown_arguments;
};

struct Graph {
  NodeList nodes;  ///< in the order of their making
  bool is_embedded = false;
  bool is_being_captured = false;
  bool has_memory_nodes = false;
  cudaGraphExec_t last_executable = nullptr;
};

/// The graphs that the program builds. Its functions throw ApiFailure.
class GraphStore {
 public:
  cudaGraph_t create() { return graphs_.add({}); }
  cudaGraph_t clone(cudaGraph_t original);
  void destroy(cudaGraph_t handle);
  Graph& graph(cudaGraph_t handle) { return graphs_.at(handle); }
  GraphNode& node(cudaGraphNode_t handle) { return nodes_.at(handle); }

  /// They must be distinct nodes of the graph.
  NodeList checked_nodes(cudaGraph_t handle, const cudaGraphNode_t* nodes, std::size_t count);
  cudaGraphNode_t add_node(cudaGraph_t handle, const NodeList& dependencies,
                           std::shared_ptr<const Task> task);
  void destroy_node(cudaGraphNode_t handle);
  void add_edge(cudaGraph_t handle, cudaGraphNode_t from, cudaGraphNode_t to);
  void remove_edge(cudaGraph_t handle, cudaGraphNode_t from, cudaGraphNode_t to);
  /// A copy that a node is to own.
  ChildGraph embed(cudaGraph_t child);

  /// Each node after those that it depends on, and otherwise in the order of their making.
  NodeList in_order(cudaGraph_t handle);

 private:
  void require_no_memory_nodes(cudaGraph_t handle, const char* action);

  Handles<cudaGraph_t, Graph> graphs_{
      0x0D00'0000'0000, "The graph was destroyed, or never created.", cudaErrorInvalidValue};
  Handles<cudaGraphNode_t, GraphNode> nodes_{
      0x0D80'0000'0000, "The node or its graph was destroyed, or never created.",
      cudaErrorInvalidValue};
};

/// The node's work, which must be of that kind.
template <typename Work>
const Work& work_as(const Task& task) {
  const Work* const work = std::get_if<Work>(&task.work);
  require(work != nullptr, "The node is of another type than this call is for.");
  return *work;
}

}  // namespace casebook::simulator
