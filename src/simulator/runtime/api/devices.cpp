#include <bit>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

using namespace casebook::simulator;

namespace {

std::size_t& limit_of(Runtime& runtime, cudaLimit limit) {
  require(static_cast<unsigned>(limit) <= cudaLimitPersistingL2CacheSize,
          "There is no such limit.");
  const auto known = runtime.options.limits.find(limit);
  require(known != runtime.options.limits.end(), "", cudaErrorUnsupportedLimit);
  return known->second;
}

void set_device_flags(Runtime& runtime, unsigned flags) {
  require((flags & ~unsigned{cudaDeviceMask}) == 0, "These are not device flags.");
  require(std::popcount(flags & cudaDeviceScheduleMask) <= 1,
          "Only one of the cudaDeviceSchedule flags may be given.");
#if CUDART_VERSION >= 12010
  if ((flags & cudaDeviceSyncMemops) != 0) throw Unsupported("cudaDeviceSyncMemops");
#endif
  runtime.options.flags = flags | cudaDeviceMapHost;
}

void check_new_limit(const Runtime& runtime, cudaLimit limit, std::size_t value) {
  const auto has_used = [&](const char* builtin) {
    return runtime.registry.has_launched_caller_of(builtin);
  };
  if (limit == cudaLimitStackSize) {
    require(value <= 512 * 1024, "A thread's stack can have at most 512 KiB.");
  } else if (limit == cudaLimitMallocHeapSize) {
    require(!has_used("malloc") && !has_used("free"),
            "The heap's size cannot change once a kernel that calls malloc or free was launched.");
  } else if (limit == cudaLimitPrintfFifoSize) {
    require(!has_used("vprintf"),
            "The buffer's size cannot change once a kernel that calls printf was launched.");
  } else if (limit == cudaLimitMaxL2FetchGranularity) {
    require(value <= 128, "The granularity is at most 128 bytes.");
  } else if (limit == cudaLimitPersistingL2CacheSize && value != 0) {
    throw Unsupported("a persisting L2 cache (cudaLimitPersistingL2CacheSize)");
  }
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return host_call([&](Runtime&) { output(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return host_call([&](Runtime&) { output(version) = CUDART_VERSION; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return host_call([&](Runtime&) { output(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return host_call([&](Runtime&) { output(device) = 0; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
  return host_call([&](Runtime&) { output(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return host_call([&](Runtime&) { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return host_call([&](Runtime& runtime) {
    require_device(device);
    if (flags == cudaInitDeviceFlagsAreValid) set_device_flags(runtime, device_flags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return host_call([&](Runtime& runtime) { set_device_flags(runtime, flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return host_call([&](Runtime& runtime) { output(flags) = runtime.options.flags; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return host_call([&](Runtime&) {
    require_device(device);
    require_device(peer);
    output(can_access) = 0;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return device_call([](Runtime& runtime) {
    runtime.graphs->captures.refuse_during_any_capture();
    runtime.wait_for_device();
  });
}

cudaError_t cudaDeviceReset() {
  return host_call([](Runtime& runtime) { runtime.reset(); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return device_call([&](Runtime& runtime) { output(value) = limit_of(runtime, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return device_call([&](Runtime& runtime) {
    runtime.graphs->captures.refuse_unsafe_call();
    std::size_t& current = limit_of(runtime, limit);
    runtime.wait_for_device();
    check_new_limit(runtime, limit, value);
    if (limit == cudaLimitMallocHeapSize) runtime.machine.heap_bytes_left = value;
    current = value;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return device_call([&](Runtime& runtime) { output(config) = runtime.options.cache_config; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return device_call([&](Runtime& runtime) {
    require_cache_config(config);
    runtime.options.cache_config = config;
  });
}

// Banks have had one size since compute capability 5.0, and the real runtime ignores this too.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
  return device_call([](Runtime&) {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return device_call([&](Runtime&) { output(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return device_call([&](Runtime&) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = device_model::greatest_stream_priority;
  });
}
