#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/occupancy.hpp"

using namespace casebook::simulator;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return device_call([&](Runtime& runtime) {
    const Kernel& kernel = runtime.registry.kernel(function);
    std::size_t local_bytes = 0;
    for (const Function* code : reachable_functions(*kernel.code)) local_bytes += code->local_bytes;
    output(attributes) = {
        .sharedSizeBytes = kernel.static_shared_bytes,
        .constSizeBytes = kernel.code->module->constant_bytes(),
        .localSizeBytes = local_bytes,
        .maxThreadsPerBlock = kernel.max_threads(),
        .numRegs = 32,  // few enough never to limit occupancy
        .ptxVersion = kernel.code->module->target(),
        .binaryVersion = device_model::architecture,
        .maxDynamicSharedSizeBytes = static_cast<int>(kernel.max_dynamic_shared_bytes),
        .preferredShmemCarveout = kernel.preferred_carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return device_call([&](Runtime& runtime) {
    Kernel& kernel = runtime.registry.kernel(function);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      if (value < 0 ||
          std::cmp_greater(kernel.static_shared_bytes + value, kernel.max_shared_bytes())) {
        throw ApiFailure{
            cudaErrorInvalidValue,
            fmt::format("A block of the simulated device can have at most {} KiB of shared memory.",
                        kernel.max_shared_bytes() / 1024)};
      }
      kernel.max_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100, "The carve-out is a percentage, or -1.");
      kernel.preferred_carveout = value;
    } else {
      throw Unsupported(fmt::format("function attribute {}", static_cast<int>(attribute)));
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache config) {
  return device_call([&](Runtime& runtime) {
    runtime.registry.kernel(function);
    require_cache_config(config);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig) {
  return device_call([&](Runtime& runtime) { runtime.registry.kernel(function); });
}

#if CUDART_VERSION >= 12030
cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return device_call(
      [&](Runtime& runtime) { output(name) = runtime.registry.kernel(function).name.c_str(); });
}
#endif

#if CUDART_VERSION >= 12010
cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return device_call([&](Runtime& runtime) {
    runtime.registry.kernel(function);
    output(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(function));
  });
}
#endif

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags <= cudaOccupancyDisableCachingOverride, "The flags are invalid.");
    require(threads > 0, "The block has no threads.");
    output(blocks) = resident_blocks(runtime.registry.kernel(function), threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads,
                                                                shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function,
                                                      int blocks, int threads) {
  return device_call([&](Runtime& runtime) {
    const Kernel& kernel = runtime.registry.kernel(function);
    require(blocks > 0 && threads > 0 && blocks <= resident_blocks(kernel, threads, 0),
            "So many blocks do not fit a multiprocessor.");
    constexpr int reserved = device_model::reserved_shared_bytes;
    const int share = (kernel.max_shared_bytes() + reserved) / blocks - reserved;
    output(shared_bytes) =
        std::min(kernel.max_dynamic_shared_bytes, share - kernel.static_shared_bytes);
  });
}
