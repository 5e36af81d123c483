// Making nodes, and their parameters in a graph that is not yet executable.
#include <functional>
#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/edge_data.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/graphs/node_work.hpp"

using namespace casebook::simulator;

namespace {

using Node = cudaGraphNode_t;
using MakeWork = std::function<NodeWork(Runtime&)>;

cudaError_t add_node(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                     const MakeWork& make, const char* call = __builtin_FUNCTION()) {
  return device_call(
      [&](Runtime& runtime) {
        GraphStore& store = runtime.graphs->store;
        Node& result = output(node);
        const NodeList dependencies = store.checked_nodes(graph, after, count);
        result = store.add_node(graph, dependencies, make_task(make(runtime)));
      },
      call);
}

cudaError_t set_node(Node node, const MakeWork& make, const char* call = __builtin_FUNCTION()) {
  return device_call(
      [&](Runtime& runtime) {
        GraphNode& changed = runtime.graphs->store.node(node);
        changed.task = task_in_place_of(*changed.task, make(runtime));
      },
      call);
}

template <typename Work>
const Work& work_of(Runtime& runtime, Node node) {
  return work_as<Work>(*runtime.graphs->store.node(node).task);
}

void set_cooperative(GraphNode& node, bool is_cooperative) {
  Task task = *node.task;
  std::get<KernelCall>(task.work).is_cooperative = is_cooperative;
  node.task = std::make_shared<const Task>(std::move(task));
}

}  // namespace

cudaError_t cudaGraphAddKernelNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return kernel_work(runtime, parameters); });
}

cudaError_t cudaGraphKernelNodeSetParams(Node node, const cudaKernelNodeParams* parameters) {
  return set_node(node, [&](Runtime& runtime) { return kernel_work(runtime, parameters); });
}

cudaError_t cudaGraphKernelNodeGetParams(Node node, cudaKernelNodeParams* parameters) {
  return device_call([&](Runtime& runtime) {
    output(parameters) = kernel_parameters(runtime, runtime.graphs->store.node(node));
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(Node node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue* value) {
  return device_call([&](Runtime& runtime) {
    work_of<KernelCall>(runtime, node);
    require(value != nullptr, "The value is a null pointer.");
    const cudaLaunchAttribute attribute{.id = id, .val = *value};
    const bool is_cooperative = read_launch_attributes({&attribute, 1});
    GraphNode& changed = runtime.graphs->store.node(node);
    changed.hints[id] = *value;
    if (id == cudaLaunchAttributeCooperative) set_cooperative(changed, is_cooperative);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(Node node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue* value) {
  return device_call([&](Runtime& runtime) {
    const auto& call = work_of<KernelCall>(runtime, node);
    output(value) = runtime.graphs->store.node(node).hints[id];
    if (id == cudaLaunchAttributeCooperative) value->cooperative = call.is_cooperative ? 1 : 0;
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(Node to, Node from) {
  return device_call([&](Runtime& runtime) {
    GraphStore& store = runtime.graphs->store;
    work_of<KernelCall>(runtime, to);
    set_cooperative(store.node(to), work_of<KernelCall>(runtime, from).is_cooperative);
    store.node(to).hints = store.node(from).hints;
  });
}

cudaError_t cudaGraphAddMemcpyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return copy_work(runtime, parameters); });
}

cudaError_t cudaGraphAddMemcpyNode1D(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return copy_work(runtime, to, from, size, kind); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(Node* node, cudaGraph_t graph, const Node* after,
                                           size_t count, const void* symbol, const void* from,
                                           size_t size, size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count, [&](Runtime& runtime) {
    return copy_to_symbol_work(runtime, symbol, from, size, offset, kind);
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(Node* node, cudaGraph_t graph, const Node* after,
                                             size_t count, void* to, const void* symbol,
                                             size_t size, size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count, [&](Runtime& runtime) {
    return copy_from_symbol_work(runtime, to, symbol, size, offset, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams(Node node, const cudaMemcpy3DParms* parameters) {
  return set_node(node, [&](Runtime& runtime) { return copy_work(runtime, parameters); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(Node node, void* to, const void* from, size_t size,
                                           cudaMemcpyKind kind) {
  return set_node(node, [&](Runtime& runtime) { return copy_work(runtime, to, from, size, kind); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(Node node, const void* symbol, const void* from,
                                                 size_t size, size_t offset, cudaMemcpyKind kind) {
  return set_node(node, [&](Runtime& runtime) {
    return copy_to_symbol_work(runtime, symbol, from, size, offset, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(Node node, void* to, const void* symbol,
                                                   size_t size, size_t offset,
                                                   cudaMemcpyKind kind) {
  return set_node(node, [&](Runtime& runtime) {
    return copy_from_symbol_work(runtime, to, symbol, size, offset, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(Node node, cudaMemcpy3DParms* parameters) {
  return device_call([&](Runtime& runtime) {
    output(parameters) = copy_parameters(work_of<Copy>(runtime, node));
  });
}

cudaError_t cudaGraphAddMemsetNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return fill_work(runtime, parameters); });
}

cudaError_t cudaGraphMemsetNodeSetParams(Node node, const cudaMemsetParams* parameters) {
  return set_node(node, [&](Runtime& runtime) { return fill_work(runtime, parameters); });
}

cudaError_t cudaGraphMemsetNodeGetParams(Node node, cudaMemsetParams* parameters) {
  return device_call([&](Runtime& runtime) {
    output(parameters) = fill_parameters(work_of<Fill>(runtime, node));
  });
}

cudaError_t cudaGraphAddHostNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_node(node, graph, after, count, [&](Runtime&) { return host_work(parameters); });
}

cudaError_t cudaGraphHostNodeSetParams(Node node, const cudaHostNodeParams* parameters) {
  return set_node(node, [&](Runtime&) { return host_work(parameters); });
}

cudaError_t cudaGraphHostNodeGetParams(Node node, cudaHostNodeParams* parameters) {
  return device_call(
      [&](Runtime& runtime) { output(parameters) = work_of<cudaHostNodeParams>(runtime, node); });
}

cudaError_t cudaGraphAddChildGraphNode(Node* node, cudaGraph_t graph, const Node* after,
                                       size_t count, cudaGraph_t child) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return runtime.graphs->store.embed(child); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(Node node, cudaGraph_t* child) {
  return device_call(
      [&](Runtime& runtime) { output(child) = work_of<ChildGraph>(runtime, node).graph; });
}

cudaError_t cudaGraphAddEmptyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count) {
  return add_node(node, graph, after, count, [](Runtime&) { return NoWork{}; });
}

cudaError_t cudaGraphAddEventRecordNode(Node* node, cudaGraph_t graph, const Node* after,
                                        size_t count, cudaEvent_t event) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return EventRecord{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(Node node, cudaEvent_t event) {
  return set_node(node,
                  [&](Runtime& runtime) { return EventRecord{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(Node node, cudaEvent_t* event) {
  return device_call(
      [&](Runtime& runtime) { output(event) = work_of<EventRecord>(runtime, node).event; });
}

cudaError_t cudaGraphAddEventWaitNode(Node* node, cudaGraph_t graph, const Node* after,
                                      size_t count, cudaEvent_t event) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return EventWait{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(Node node, cudaEvent_t event) {
  return set_node(node, [&](Runtime& runtime) { return EventWait{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(Node node, cudaEvent_t* event) {
  return device_call(
      [&](Runtime& runtime) { output(event) = work_of<EventWait>(runtime, node).event; });
}

cudaError_t cudaGraphAddMemAllocNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return allocation_work(runtime, graph, parameters); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(Node node, cudaMemAllocNodeParams* parameters) {
  return device_call([&](Runtime& runtime) {
    const Allocation& allocation = *work_of<GraphAllocation>(runtime, node).allocation;
    output(parameters) = {.bytesize = allocation.size, .dptr = pointer_to(allocation)};
    parameters->poolProps.allocType = cudaMemAllocationTypePinned;
    parameters->poolProps.location.type = cudaMemLocationTypeDevice;
  });
}

cudaError_t cudaGraphAddMemFreeNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                    void* pointer) {
  return add_node(node, graph, after, count, [&](Runtime& runtime) {
    return runtime.graphs->memory.claim_free(graph, pointer);
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(Node node, void* pointer) {
  return device_call([&](Runtime& runtime) {
    output(static_cast<void**>(pointer)) =
        pointer_to(*work_of<GraphFree>(runtime, node).allocation);
  });
}

#if CUDART_VERSION >= 12020
namespace {

NodeWork any_work(Runtime& runtime, cudaGraph_t graph, cudaGraphNodeParams& parameters) {
  if (parameters.type == cudaGraphNodeTypeGraph) {
#if CUDART_VERSION >= 12090
    if (parameters.graph.ownership != cudaGraphChildGraphOwnershipClone) {
      throw Unsupported("cudaGraphChildGraphOwnershipMove");
    }
#endif
    return runtime.graphs->store.embed(parameters.graph.graph);
  }
  if (parameters.type == cudaGraphNodeTypeMemFree) {
    return runtime.graphs->memory.claim_free(graph, parameters.free.dptr);
  }
  if (parameters.type != cudaGraphNodeTypeMemAlloc) return replaceable_work(runtime, parameters);
  cudaMemAllocNodeParams memory{.poolProps = parameters.alloc.poolProps,
                                .bytesize = parameters.alloc.bytesize};
  const GraphAllocation work = allocation_work(runtime, graph, &memory);
  parameters.alloc.dptr = memory.dptr;
  return work;
}

}  // namespace

cudaError_t cudaGraphNodeSetParams(Node node, cudaGraphNodeParams* parameters) {
  return set_node(node,
                  [&](Runtime& runtime) { return replaceable_work(runtime, output(parameters)); });
}
#endif

#if CUDART_VERSION >= 12020 && CUDART_VERSION < 13000
cudaError_t cudaGraphAddNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                             cudaGraphNodeParams* parameters) {
  return add_node(node, graph, after, count,
                  [&](Runtime& runtime) { return any_work(runtime, graph, output(parameters)); });
}
#endif

#if CUDART_VERSION >= 12030
cudaError_t WITH_EDGE_DATA(cudaGraphAddNode, _v2)(Node* node, cudaGraph_t graph, const Node* after,
                                                  const EdgeData* edges, size_t count,
                                                  cudaGraphNodeParams* parameters) {
  return add_node(node, graph, after, count, [&](Runtime& runtime) {
    require_plain_edges(edges, count);
    return any_work(runtime, graph, output(parameters));
  });
}
#endif
