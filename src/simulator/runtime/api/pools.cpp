// Stream-ordered memory. A pool keeps nothing for reuse, so a stale pointer is always caught.
#include <algorithm>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

using namespace casebook::simulator;

namespace {

cudaMemPool_t current_pool(const Runtime& runtime) {
  return runtime.pools.contains(runtime.options.current_pool) ? runtime.options.current_pool
                                                              : runtime.default_pool;
}

/// The reuse policies are `int`s that start at 1; the other attributes count bytes in 64 bits.
bool is_reuse_policy(cudaMemPoolAttr attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold;
}

bool is_current_count(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrUsedMemCurrent ||
         attribute == cudaMemPoolAttrReservedMemCurrent;
}

void require_pool_attribute(cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
              attribute <= cudaMemPoolAttrUsedMemHigh,
          "There is no such attribute.");
}

void allocate_from_pool(Runtime& runtime, void** pointer, size_t size, cudaMemPool_t handle,
                        cudaStream_t stream) {
  MemoryPool& pool = runtime.pools.at(handle);
  Captures& captures = runtime.graphs->captures;
  const StreamId id = captures.use(stream);
  output(pointer) = nullptr;
  if (size == 0) return;
  if (captures.takes_work(id)) {
    const GraphAllocation node = runtime.graphs->memory.reserve(captures.of(id)->graph, size);
    *pointer = pointer_to(*node.allocation);
    return captures.add(id, node);
  }
  captures.refuse_unsafe_call();
  const Allocation& allocation =
      runtime.allocator.allocate(Allocation::Kind::device, size, {.pool = handle});
  *pointer = pointer_to(allocation);
  const auto work = runtime.work.add(id, [](const StreamWork&) {});
  runtime.journal.note_work(work, StreamJournal::Kind::allocation, allocation.base);
  runtime.order_check.on_allocate(allocation, work);
  for (const auto peak : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh}) {
    pool.attributes[peak] =
        std::max(pool.attributes[peak], runtime.allocator.bytes_in_pool(handle));
  }
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    allocate_from_pool(runtime, pointer, size, current_pool(runtime), stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return device_call(
      [&](Runtime& runtime) { allocate_from_pool(runtime, pointer, size, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    Captures& captures = runtime.graphs->captures;
    const StreamId id = captures.use(stream);
    if (captures.takes_work(id)) {
      return captures.add(id, runtime.graphs->memory.claim_free(captures.of(id)->graph, pointer));
    }
    captures.refuse_unsafe_call();
    if (pointer == nullptr) return;
    const Allocation& allocation =
        runtime.allocator.to_release(pointer, {Allocation::Kind::device});
    runtime.allocator.retire(allocation);
    runtime.work.add_free(id, allocation);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return device_call([&](Runtime& runtime) {
    require(properties != nullptr && properties->allocType == cudaMemAllocationTypePinned,
            "The pool's allocType must be cudaMemAllocationTypePinned.");
    if (properties->location.type != cudaMemLocationTypeDevice) {
      throw Unsupported("a memory pool on the host");
    }
    require_device(properties->location.id);
#if CUDART_VERSION >= 12020
    if (properties->maxSize != 0) throw Unsupported("a memory pool with a maxSize");
#endif
    output(pool) = runtime.pools.add({});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return device_call([&](Runtime& runtime) {
    require(pool != runtime.default_pool, "The default pool cannot be destroyed.");
    runtime.pools.take(pool);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    output(pool) = runtime.default_pool;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    output(pool) = current_pool(runtime);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    runtime.pools.at(pool);
    runtime.options.current_pool = pool;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return device_call([&](Runtime& runtime) { runtime.pools.at(pool); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return device_call([&](Runtime& runtime) {
    require(value != nullptr, "The value is a null pointer.");
    require_pool_attribute(attribute);
    require(!is_current_count(attribute), "The attribute can only be read.");
    std::uint64_t number = is_reuse_policy(attribute)
                               ? static_cast<std::uint64_t>(*static_cast<int*>(value))
                               : *static_cast<std::uint64_t*>(value);
    if (attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh) {
      require(number == 0, "A high-water mark can only be reset, with 0.");
      number = runtime.allocator.bytes_in_pool(pool);
    }
    runtime.pools.at(pool).attributes[attribute] = number;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return device_call([&](Runtime& runtime) {
    require_pool_attribute(attribute);
    auto& attributes = runtime.pools.at(pool).attributes;
    if (is_reuse_policy(attribute)) {
      output(static_cast<int*>(value)) =
          static_cast<int>(attributes.try_emplace(attribute, 1).first->second);
      return;
    }
    output(static_cast<std::uint64_t*>(value)) =
        is_current_count(attribute) ? runtime.allocator.bytes_in_pool(pool) : attributes[attribute];
  });
}
