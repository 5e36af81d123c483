// Graphs as a whole, and their edges.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "evidence/function_name.hpp"
#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/edge_data.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

using namespace casebook::simulator;

namespace {

/// With no array, it gives only the count. Places that are left over get null.
void give_nodes(const NodeList& nodes, cudaGraphNode_t* array, EdgeData* edges, size_t* count) {
  const size_t room = output(count);
  require(array != nullptr || edges == nullptr, "The edges' data needs an array of nodes too.");
  *count = array != nullptr ? std::min(room, nodes.size()) : nodes.size();
  if (array == nullptr) return;
  std::fill_n(array, room, nullptr);
  std::copy_n(nodes.begin(), *count, array);
  if (edges != nullptr) std::fill_n(edges, room, EdgeData{});
}

cudaError_t give_neighbours(const char* call, cudaGraphNode_t node, NodeList GraphNode::*side,
                            cudaGraphNode_t* array, EdgeData* edges, size_t* count) {
  return device_call(
      [&](Runtime& runtime) {
        give_nodes(runtime.graphs->store.node(node).*side, array, edges, count);
      },
      call);
}

cudaError_t give_edges(const char* call, cudaGraph_t graph, cudaGraphNode_t* from,
                       cudaGraphNode_t* to, EdgeData* edges, size_t* count) {
  return device_call(
      [&](Runtime& runtime) {
        require((from == nullptr) == (to == nullptr), "Only one of the two arrays is null.");
        GraphStore& store = runtime.graphs->store;
        NodeList starts;
        NodeList ends;
        for (const cudaGraphNode_t node : store.graph(graph).nodes) {
          const NodeList& before = store.node(node).dependencies;
          starts.insert(starts.end(), before.begin(), before.end());
          ends.resize(starts.size(), node);
        }
        size_t room = output(count);
        give_nodes(starts, from, nullptr, &room);
        give_nodes(ends, to, edges, count);
      },
      call);
}

cudaError_t change_edges(const char* call, decltype(&GraphStore::add_edge) change,
                         cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         const EdgeData* edges, size_t count) {
  return device_call(
      [&](Runtime& runtime) {
        GraphStore& store = runtime.graphs->store;
        store.graph(graph);
        require(count == 0 || (from != nullptr && to != nullptr), "A list of nodes is null.");
        require_plain_edges(edges, count);
        for (size_t i = 0; i < count; ++i) (store.*change)(graph, from[i], to[i]);
      },
      call);
}

/// In Graphviz's language. A child graph is a cluster.
std::string dot_statements(Runtime& runtime, cudaGraph_t graph) {
  GraphStore& store = runtime.graphs->store;
  std::string text;
  for (const cudaGraphNode_t handle : store.graph(graph).nodes) {
    const GraphNode& node = store.node(handle);
    const auto* const kernel = std::get_if<KernelCall>(&node.task->work);
    text += fmt::format(
        "\"{}\" [label=\"{}\"];\n", fmt::ptr(handle),
        kernel != nullptr
            ? casebook::evidence::short_name(runtime.registry.kernel(kernel->function).code->name())
            : written_name(node.task->call));
    for (const cudaGraphNode_t before : node.dependencies) {
      text += fmt::format("\"{}\" -> \"{}\";\n", fmt::ptr(before), fmt::ptr(handle));
    }
    if (const auto* const child = std::get_if<ChildGraph>(&node.task->work)) {
      text += fmt::format("subgraph cluster_{} {{\n{}}}\n", fmt::ptr(handle),
                          dot_statements(runtime, child->graph));
    }
  }
  return text;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags == 0, "The flags must be 0.");
    output(graph) = runtime.graphs->store.create();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return device_call([&](Runtime& runtime) {
    const Graph& doomed = runtime.graphs->store.graph(graph);
    require(!doomed.is_being_captured, "The graph is being captured.", cudaErrorIllegalState);
    require(!doomed.is_embedded, "The graph belongs to a node of another.");
    runtime.graphs->store.destroy(graph);
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return device_call(
      [&](Runtime& runtime) { output(clone) = runtime.graphs->store.clone(original); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return device_call([&](Runtime& runtime) {
    GraphStore& store = runtime.graphs->store;
    store.node(original);
    const NodeList& nodes = store.graph(clone).nodes;
    const auto found =
        std::ranges::find(nodes, original, [&](auto node) { return store.node(node).original; });
    require(found != nodes.end(), "No node of the graph was cloned from this one.");
    output(twin) = *found;
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return device_call([&](Runtime& runtime) { runtime.graphs->store.destroy_node(node); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return device_call([&](Runtime& runtime) {
    output(type) = type_of(runtime.graphs->store.node(node).task->work);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return device_call([&](Runtime& runtime) {
    give_nodes(runtime.graphs->store.graph(graph).nodes, nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return device_call([&](Runtime& runtime) {
    GraphStore& store = runtime.graphs->store;
    NodeList roots = store.graph(graph).nodes;
    std::erase_if(roots, [&](auto node) { return !store.node(node).dependencies.empty(); });
    give_nodes(roots, nodes, nullptr, count);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
  return device_call([&](Runtime& runtime) {
    require(path != nullptr, "The path is a null pointer.");
    const std::string statements = dot_statements(runtime, graph);
    std::ofstream file(path);
    file << "digraph dot {\n" << statements << "}\n" << std::flush;
    require(file.good(), "The file cannot be written.", cudaErrorOperatingSystem);
  });
}

#if CUDART_VERSION < 13000
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return give_edges(__func__, graph, from, to, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return give_neighbours(__func__, node, &GraphNode::dependencies, nodes, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return give_neighbours(__func__, node, &GraphNode::dependents, nodes, nullptr, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, &GraphStore::add_edge, graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return change_edges(__func__, &GraphStore::remove_edge, graph, from, to, nullptr, count);
}
#endif

#if CUDART_VERSION >= 12030
cudaError_t WITH_EDGE_DATA(cudaGraphGetEdges, _v2)(cudaGraph_t graph, cudaGraphNode_t* from,
                                                   cudaGraphNode_t* to, EdgeData* edges,
                                                   size_t* count) {
  return give_edges(__func__, graph, from, to, edges, count);
}

cudaError_t WITH_EDGE_DATA(cudaGraphNodeGetDependencies, _v2)(cudaGraphNode_t node,
                                                              cudaGraphNode_t* nodes,
                                                              EdgeData* edges, size_t* count) {
  return give_neighbours(__func__, node, &GraphNode::dependencies, nodes, edges, count);
}

cudaError_t WITH_EDGE_DATA(cudaGraphNodeGetDependentNodes, _v2)(cudaGraphNode_t node,
                                                                cudaGraphNode_t* nodes,
                                                                EdgeData* edges, size_t* count) {
  return give_neighbours(__func__, node, &GraphNode::dependents, nodes, edges, count);
}

cudaError_t WITH_EDGE_DATA(cudaGraphAddDependencies,
                           _v2)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                const cudaGraphNode_t* to, const EdgeData* edges, size_t count) {
  return change_edges(__func__, &GraphStore::add_edge, graph, from, to, edges, count);
}

cudaError_t WITH_EDGE_DATA(cudaGraphRemoveDependencies,
                           _v2)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                const cudaGraphNode_t* to, const EdgeData* edges, size_t count) {
  return change_edges(__func__, &GraphStore::remove_edge, graph, from, to, edges, count);
}
#endif
