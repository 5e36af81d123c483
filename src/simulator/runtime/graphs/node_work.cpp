#include "simulator/runtime/graphs/node_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

namespace casebook::simulator {
namespace {

constexpr const char* null_parameters = "The parameters are a null pointer.";

Copy checked_copy_work(Runtime& runtime, Pitched to, Pitched from, cudaExtent extent,
                       cudaMemcpyKind kind) {
  require(extent.width != 0 && extent.height != 0 && extent.depth != 0,
          "A node cannot copy 0 bytes.");
  return check_copy(runtime, to, from, extent, kind, Issuer::graph);
}

cudaPitchedPtr volume_at(Pitched layout, cudaExtent extent) {
  const std::size_t pitch = std::max<std::size_t>(layout.row_pitch, extent.width);
  return {const_cast<void*>(layout.start), pitch, extent.width,
          std::max<std::size_t>(layout.slice_pitch / pitch, extent.height)};
}

}  // namespace

KernelCall kernel_work(Runtime& runtime, const cudaKernelNodeParams* parameters) {
  require(parameters != nullptr, null_parameters);
  if (parameters->extra != nullptr) throw Unsupported("a kernel node with arguments in `extra`");
  return check_launch(runtime, parameters->func,
                      {parameters->gridDim, parameters->blockDim, parameters->sharedMemBytes},
                      parameters->kernelParams, false);
}

Copy copy_work(Runtime& runtime, const cudaMemcpy3DParms* parameters) {
  require_no_arrays(parameters);
  const cudaExtent extent = parameters->extent;
  return checked_copy_work(runtime, box_at(parameters->dstPtr, parameters->dstPos, extent),
                           box_at(parameters->srcPtr, parameters->srcPos, extent), extent,
                           parameters->kind);
}

Copy copy_work(Runtime& runtime, const void* to, const void* from, std::size_t size,
               cudaMemcpyKind kind) {
  return checked_copy_work(runtime, {to}, {from}, one_row(size), kind);
}

Copy copy_to_symbol_work(Runtime& runtime, const void* symbol, const void* from, std::size_t size,
                         std::size_t offset, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, "",
          cudaErrorInvalidMemcpyDirection);
  return copy_work(runtime, symbol_range(runtime, symbol, offset, size).start, from, size, kind);
}

Copy copy_from_symbol_work(Runtime& runtime, void* to, const void* symbol, std::size_t size,
                           std::size_t offset, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, "",
          cudaErrorInvalidMemcpyDirection);
  return copy_work(runtime, to, symbol_range(runtime, symbol, offset, size).start, size, kind);
}

Fill fill_work(Runtime& runtime, const cudaMemsetParams* parameters) {
  require(parameters != nullptr, null_parameters);
  const unsigned element_size = parameters->elementSize;
  require(element_size == 1 || element_size == 2 || element_size == 4,
          "The elementSize must be 1, 2 or 4.");
  require(parameters->width != 0 && parameters->height != 0, "The width or the height is 0.");
  require(reinterpret_cast<std::uintptr_t>(parameters->dst) % element_size == 0,
          "The destination is not aligned for its elementSize.");
  cudaExtent extent{0, parameters->height, 1};
  require(!__builtin_mul_overflow(parameters->width, element_size, &extent.width),
          "The size overflows.");
  if (extent.height > 1) require_pitch(parameters->pitch, extent.width, cudaErrorInvalidValue);
  Fill fill = check_fill(runtime, {parameters->dst, parameters->pitch}, parameters->value, extent,
                         Issuer::graph);
  fill.element_size = element_size;
  return fill;
}

cudaHostNodeParams host_work(const cudaHostNodeParams* parameters) {
  require(parameters != nullptr, null_parameters);
  require(parameters->fn != nullptr, "The function is a null pointer.");
  return *parameters;
}

cudaEvent_t checked_event(Runtime& runtime, cudaEvent_t event) {
  require(runtime.events.contains(event), "The event was destroyed, or never created.");
  return event;
}

GraphAllocation allocation_work(Runtime& runtime, cudaGraph_t graph,
                                cudaMemAllocNodeParams* parameters) {
  require(parameters != nullptr, null_parameters);
  const cudaMemPoolProps& pool = parameters->poolProps;
  require(pool.allocType == cudaMemAllocationTypePinned,
          "The poolProps' allocType must be cudaMemAllocationTypePinned.");
  require(pool.location.type != cudaMemLocationTypeInvalid, "The poolProps have no location.");
  if (pool.location.type != cudaMemLocationTypeDevice) {
    throw Unsupported("a graph's allocation on the host");
  }
  require_device(pool.location.id);
  const GraphAllocation work = runtime.graphs->memory.reserve(graph, parameters->bytesize);
  parameters->dptr = pointer_to(*work.allocation);
  return work;
}

#if CUDART_VERSION >= 12020
NodeWork replaceable_work(Runtime& runtime, const cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
    case cudaGraphNodeTypeKernel: {
      const auto& given = parameters.kernel;
      const cudaKernelNodeParams kernel{given.func,           given.gridDim,      given.blockDim,
                                        given.sharedMemBytes, given.kernelParams, given.extra};
      return kernel_work(runtime, &kernel);
    }
    case cudaGraphNodeTypeMemcpy:
      return copy_work(runtime, &parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: {
      const auto& given = parameters.memset;
      const cudaMemsetParams fill{given.dst,         given.pitch, given.value,
                                  given.elementSize, given.width, given.height};
      return fill_work(runtime, &fill);
    }
    case cudaGraphNodeTypeHost: {
      const cudaHostNodeParams host{parameters.host.fn, parameters.host.userData};
      return host_work(&host);
    }
    case cudaGraphNodeTypeEmpty:
      return NoWork{};
    case cudaGraphNodeTypeWaitEvent:
      return EventWait{checked_event(runtime, parameters.eventWait.event)};
    case cudaGraphNodeTypeEventRecord:
      return EventRecord{checked_event(runtime, parameters.eventRecord.event)};
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
      throw ApiFailure{cudaErrorNotSupported, "An allocation's or a free's node cannot change."};
    default:
      throw Unsupported(fmt::format("{} with a node of type {}", Runtime::current_call,
                                    static_cast<int>(parameters.type)));
  }
}
#endif

cudaKernelNodeParams kernel_parameters(Runtime& runtime, GraphNode& node) {
  const auto& call = work_as<KernelCall>(*node.task);
  const auto& slots = runtime.registry.kernel(call.function).code->parameters;
  node.shown_parameters = call.parameters;
  node.shown_arguments.resize(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    node.shown_arguments[i] = node.shown_parameters.data() + slots[i].offset;
  }
  return {const_cast<void*>(call.function),
          call.grid,
          call.block,
          static_cast<unsigned>(call.shared_bytes),
          node.shown_arguments.data(),
          nullptr};
}

cudaMemcpy3DParms copy_parameters(const Copy& copy) {
  return {.srcPtr = volume_at(copy.from.layout, copy.extent),
          .dstPtr = volume_at(copy.to.layout, copy.extent),
          .extent = copy.extent,
          .kind = copy.kind};
}

cudaMemsetParams fill_parameters(const Fill& fill) {
  if (fill.extent.depth != 1)
    throw Unsupported("the parameters of a node that cudaMemset3DAsync made");
  return {const_cast<void*>(fill.to.layout.start),
          fill.to.layout.row_pitch,
          fill.value,
          fill.element_size,
          fill.extent.width / fill.element_size,
          fill.extent.height};
}

std::shared_ptr<const Task> task_in_place_of(const Task& old, NodeWork work) {
  require(work.index() == old.work.index(), "The node is of another type than this call is for.");
  if (auto* const kernel = std::get_if<KernelCall>(&work)) {
    kernel->is_cooperative = std::get<KernelCall>(old.work).is_cooperative;
  }
  return make_task(std::move(work));
}

}  // namespace casebook::simulator
