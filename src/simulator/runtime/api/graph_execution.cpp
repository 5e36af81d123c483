// Executable graphs: making, updating and launching them.
#include <functional>
#include <memory>
#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/graphs/node_work.hpp"
#include "simulator/runtime/graphs/replay.hpp"

using namespace casebook::simulator;

namespace {

Executable& executable_of(Runtime& runtime, cudaGraphExec_t handle) {
  return *runtime.graphs->executables.at(handle);
}

cudaGraphExec_t make_executable(Runtime& runtime, cudaGraph_t handle, unsigned long long flags) {
  Graphs& graphs = *runtime.graphs;
  Graph& graph = graphs.store.graph(handle);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) {
    throw Unsupported("cudaGraphInstantiateFlagDeviceLaunch");
  }
  require(flags < 2 * cudaGraphInstantiateFlagUseNodePriority, "The flags are invalid.");
  graphs.captures.refuse_use_of(handle);
  require(!graph.has_memory_nodes || !graphs.executables.contains(graph.last_executable),
          "A graph that allocates or frees memory can have only one executable graph at a time.",
          cudaErrorNotSupported);
  const auto executable = std::make_shared<Executable>(instantiate(graphs.store, handle));
  executable->flags = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;  // A GPU keeps no other.
  return graph.last_executable = graphs.executables.add(executable);
}

const Executable::Outline::Node& outline_node(Runtime& runtime, cudaGraphExec_t handle,
                                              cudaGraphNode_t node) {
  const Executable& executable = executable_of(runtime, handle);
  runtime.graphs->store.node(node);
  require(executable.by_node.contains(node),
          "The node was not in the graph that this one was instantiated from.");
  return executable.by_node.at(node);
}

Executable::Step& step_of(Runtime& runtime, cudaGraphExec_t handle, cudaGraphNode_t node) {
  return executable_of(runtime, handle).steps[outline_node(runtime, handle, node).step];
}

Executable::Step& switchable_step(Runtime& runtime, cudaGraphExec_t handle, cudaGraphNode_t node) {
  Executable::Step& step = step_of(runtime, handle, node);
  require(type_of(step.task->work) <= cudaGraphNodeTypeMemset,
          "Only a kernel's, a copy's or a memset's node can be disabled.");
  return step;
}

cudaError_t set_step(cudaGraphExec_t handle, cudaGraphNode_t node,
                     const std::function<NodeWork(Runtime&)>& make,
                     const char* call = __builtin_FUNCTION()) {
  return device_call(
      [&](Runtime& runtime) {
        Executable::Step& step = step_of(runtime, handle, node);
        std::shared_ptr<const Task> task = task_in_place_of(*step.task, make(runtime));
        require(may_replace(step.task->work, task->work),
                "A memset cannot change its height, nor its shape if it has several rows.");
        step.task = std::move(task);
      },
      call);
}

const char* why_update_failed(cudaGraphExecUpdateResult result) {
  switch (result) {
    case cudaGraphExecUpdateErrorTopologyChanged:
      return "The graph has other nodes or edges than the executable one.";
    case cudaGraphExecUpdateErrorNodeTypeChanged:
      return "A node has another type than in the executable graph.";
    case cudaGraphExecUpdateErrorAttributesChanged:
      return "A kernel's launch is cooperative in only one of the two graphs.";
    default:
      return "A memset has another shape than in the executable graph.";
  }
}

cudaError_t set_child_steps(const char* call, cudaGraphExec_t handle, cudaGraphNode_t node,
                            cudaGraph_t child) {
  return device_call(
      [&](Runtime& runtime) {
        work_as<ChildGraph>(*step_of(runtime, handle, node).task);
        const cudaGraphExecUpdateResult result =
            update(executable_of(runtime, handle), *outline_node(runtime, handle, node).child,
                   runtime.graphs->store, child)
                .result;
        require(result == cudaGraphExecUpdateSuccess, why_update_failed(result));
      },
      call);
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* handle, cudaGraph_t graph,
                                 unsigned long long flags) {
  return device_call(
      [&](Runtime& runtime) { output(handle) = make_executable(runtime, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* handle, cudaGraph_t graph,
                                          unsigned long long flags) {
  return device_call(
      [&](Runtime& runtime) { output(handle) = make_executable(runtime, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* handle, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return device_call([&](Runtime& runtime) {
    output(parameters).errNode_out = nullptr;
    parameters->result_out = cudaGraphInstantiateError;
    output(handle) = make_executable(runtime, graph, parameters->flags);
    parameters->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t handle, unsigned long long* flags) {
  return device_call(
      [&](Runtime& runtime) { output(flags) = executable_of(runtime, handle).flags; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t handle) {
  return device_call([&](Runtime& runtime) {
    const std::shared_ptr<Executable> executable = runtime.graphs->executables.take(handle);
    if (executable.use_count() > 1) return;  // Another thread's launch still uses its streams.
    for (const StreamId side : executable->side_streams) runtime.timeline.remove_stream(side);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    executable_of(runtime, handle);
    runtime.graphs->captures.use_directly(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  const void* const live_stack = __builtin_frame_address(0);
  return device_call([&](Runtime& runtime) {
    const std::shared_ptr<Executable> executable = runtime.graphs->executables.at(handle);
    const StreamId id = runtime.graphs->captures.use_directly(stream);
    replay(runtime, *executable, id, live_stack);
    if (runtime.launches_block.value_or(false)) runtime.wait_for_stream(id);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return device_call([&](Runtime& runtime) {
    output(info) = {cudaGraphExecUpdateError};
    Executable& executable = executable_of(runtime, handle);
    runtime.graphs->captures.refuse_use_of(graph);
    *info = update(executable, executable.outline, runtime.graphs->store, graph);
    require(info->result == cudaGraphExecUpdateSuccess, why_update_failed(info->result),
            cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t handle, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return device_call([&](Runtime& runtime) {
    switchable_step(runtime, handle, node).is_enabled = is_enabled != 0;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t handle, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return device_call([&](Runtime& runtime) {
    output(is_enabled) = switchable_step(runtime, handle, node).is_enabled ? 1 : 0;
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return set_step(handle, node, [&](Runtime& runtime) { return kernel_work(runtime, parameters); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return set_step(handle, node, [&](Runtime& runtime) { return copy_work(runtime, parameters); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t handle, cudaGraphNode_t node,
                                               void* to, const void* from, size_t size,
                                               cudaMemcpyKind kind) {
  return set_step(handle, node,
                  [&](Runtime& runtime) { return copy_work(runtime, to, from, size, kind); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t handle, cudaGraphNode_t node,
                                                     const void* symbol, const void* from,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind) {
  return set_step(handle, node, [&](Runtime& runtime) {
    return copy_to_symbol_work(runtime, symbol, from, size, offset, kind);
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t handle, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind) {
  return set_step(handle, node, [&](Runtime& runtime) {
    return copy_from_symbol_work(runtime, to, symbol, size, offset, kind);
  });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return set_step(handle, node, [&](Runtime& runtime) { return fill_work(runtime, parameters); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return set_step(handle, node, [&](Runtime&) { return host_work(parameters); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t handle, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set_step(handle, node,
                  [&](Runtime& runtime) { return EventRecord{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t handle, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set_step(handle, node,
                  [&](Runtime& runtime) { return EventWait{checked_event(runtime, event)}; });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return set_child_steps(__func__, handle, node, child);
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  if (parameters != nullptr && parameters->type == cudaGraphNodeTypeGraph) {
    return set_child_steps(__func__, handle, node, parameters->graph.graph);
  }
  return set_step(handle, node,
                  [&](Runtime& runtime) { return replaceable_work(runtime, output(parameters)); });
}
#endif

// Nothing is kept for reuse, so what is reserved is what is used.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return device_call([&](Runtime&) { require_device(device); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh,
            "There is no such attribute.");
    const GraphMemory& memory = runtime.graphs->memory;
    const bool is_peak =
        attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    output(static_cast<std::uint64_t*>(value)) = is_peak ? memory.most_bytes : memory.bytes();
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    require((attribute == cudaGraphMemAttrUsedMemHigh ||
             attribute == cudaGraphMemAttrReservedMemHigh) &&
                output(static_cast<std::uint64_t*>(value)) == 0,
            "Only a high-water mark can be set, and only to 0.");
    runtime.graphs->memory.most_bytes = runtime.graphs->memory.bytes();
  });
}
