#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

using namespace casebook::simulator;

namespace {

void allocate_into(void** pointer, Runtime& runtime, Allocation::Kind kind, size_t size,
                   unsigned flags = 0) {
  runtime.graphs->captures.refuse_unsafe_call();
  output(pointer) = nullptr;
  if (size == 0) return;
  const Allocation& allocation = runtime.allocator.allocate(kind, size, {.flags = flags});
  runtime.journal.note_on_host(Runtime::current_call, StreamJournal::Kind::allocation, allocation);
  *pointer = pointer_to(allocation);
}

/// Returns the pitch.
size_t allocate_rows(void** pointer, Runtime& runtime, cudaExtent extent) {
  constexpr size_t unit = device_model::pitch_alignment;
  require(extent.width <= device_model::max_pitch, "The rows are too wide.");
  const size_t pitch = (extent.width + unit - 1) / unit * unit;
  size_t size = 0;
  require(!__builtin_mul_overflow(extent.height, extent.depth, &size) &&
              !__builtin_mul_overflow(size, pitch, &size),
          "The size overflows.", cudaErrorMemoryAllocation);
  allocate_into(pointer, runtime, Allocation::Kind::device, size);
  return size != 0 ? pitch : 0;
}

const Allocation& pinned_memory_at(Runtime& runtime, const void* pointer) {
  const Allocation* allocation = runtime.allocator.find(pointer);
  require(allocation != nullptr && is_host_memory(*allocation), "This is not pinned host memory.");
  return *allocation;
}

/// Hints about where managed memory should live have nothing to change here.
void check_managed_range(Runtime& runtime, const void* pointer, size_t size) {
  const Allocation* allocation = runtime.allocator.find(pointer);
  require(allocation != nullptr && allocation->kind == Allocation::Kind::managed &&
              allocation->contains(reinterpret_cast<std::uint64_t>(pointer), size),
          "The range is not within managed memory.");
}

cudaMemoryType memory_type_of(const Allocation& allocation) {
  if (is_host_memory(allocation)) return cudaMemoryTypeHost;
  return allocation.kind == Allocation::Kind::managed ? cudaMemoryTypeManaged
                                                      : cudaMemoryTypeDevice;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return device_call(
      [&](Runtime& runtime) { allocate_into(pointer, runtime, Allocation::Kind::device, size); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "The flags are invalid.");
    allocate_into(pointer, runtime, Allocation::Kind::managed, size);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return device_call([&](Runtime& runtime) {
    size_t& result = output(pitch);
    result = allocate_rows(pointer, runtime, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return device_call([&](Runtime& runtime) {
    output(pointer) = {.xsize = extent.width, .ysize = extent.height};
    pointer->pitch = allocate_rows(&pointer->ptr, runtime, extent);
  });
}

cudaError_t cudaFree(void* pointer) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.refuse_unsafe_call();
    if (pointer == nullptr) return;
    const Allocation& allocation = runtime.allocator.to_release(
        pointer, {Allocation::Kind::device, Allocation::Kind::managed});
    // For stream-ordered memory, cudaFree does not wait for the streams that use it.
    const bool waits = runtime.allocator.details(allocation).pool == nullptr;
    if (waits) runtime.wait_for_device();
    // A launch that is still queued must not allocate it afterwards.
    if (runtime.allocator.is_of_graph(allocation))
      runtime.work.run_unseen(VectorClock(runtime.timeline.unseen()));
    runtime.journal.note_on_host(Runtime::current_call, StreamJournal::Kind::free, allocation);
    if (!waits) runtime.order_check.on_host_free(allocation, capture_host_stack());
    runtime.allocator.release(allocation);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return device_call(
      [&](Runtime& runtime) { allocate_into(pointer, runtime, Allocation::Kind::pinned, size); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined),
            "The flags are invalid.");
    allocate_into(pointer, runtime, Allocation::Kind::pinned, size, flags);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.refuse_unsafe_call();
    if (pointer == nullptr) return;
    const Allocation& pinned = runtime.allocator.to_release(pointer, {Allocation::Kind::pinned});
    runtime.wait_for_device();
    runtime.journal.note_on_host(Runtime::current_call, StreamJournal::Kind::free, pinned);
    runtime.allocator.release(pinned);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.refuse_unsafe_call();
    require(pointer != nullptr && size != 0, "The range is empty.");
    constexpr unsigned unmodelled = cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    require(flags <= (cudaHostRegisterPortable | cudaHostRegisterMapped | unmodelled),
            "The flags are invalid.");
    if ((flags & cudaHostRegisterIoMemory) != 0) throw Unsupported("cudaHostRegisterIoMemory");
    if ((flags & cudaHostRegisterReadOnly) != 0) throw Unsupported("cudaHostRegisterReadOnly");
    runtime.allocator.adopt(pointer, size, flags);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.refuse_unsafe_call();
    const Allocation& registered = runtime.allocator.to_release(
        pointer, {Allocation::Kind::registered}, cudaErrorHostMemoryNotRegistered);
    runtime.wait_for_device();
    runtime.allocator.release(registered);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags == 0, "The flags must be 0.");
    pinned_memory_at(runtime, host_pointer);
    output(device_pointer) = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return device_call([&](Runtime& runtime) {
    output(flags) =
        runtime.allocator.details(pinned_memory_at(runtime, pointer)).flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return device_call([&](Runtime& runtime) {
    if (free != nullptr) *free = runtime.allocator.free_bytes();
    if (total != nullptr) *total = device_model::memory_bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return device_call([&](Runtime& runtime) {
    output(attributes) = {.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
    const Allocation* allocation = runtime.allocator.find(pointer);
    if (allocation != nullptr) {
      *attributes = {.type = memory_type_of(*allocation),
                     .devicePointer = const_cast<void*>(pointer)};
    }
    if (attributes->type != cudaMemoryTypeDevice) {
      attributes->hostPointer = const_cast<void*>(pointer);
    }
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.use_directly(stream);
    require(
        flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
        "The flags are invalid.");
    check_managed_range(runtime, pointer, size);
  });
}

// CUDA 12 has these two with a device's number, and later added those with a location as _v2.
#if CUDART_VERSION < 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    runtime.stream(stream);
    if (device != cudaCpuDeviceId) require_device(device);
    check_managed_range(runtime, pointer, size);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise, int) {
  return device_call([&](Runtime& runtime) { check_managed_range(runtime, pointer, size); });
}
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#define cudaMemAdvise cudaMemAdvise_v2
#endif

#if CUDART_VERSION >= 12020
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    runtime.stream(stream);
    require(flags == 0, "The flags must be 0.");
    if (location.type == cudaMemLocationTypeDevice) require_device(location.id);
    check_managed_range(runtime, pointer, size);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise, cudaMemLocation) {
  return device_call([&](Runtime& runtime) { check_managed_range(runtime, pointer, size); });
}
#endif
