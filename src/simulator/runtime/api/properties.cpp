#include <algorithm>
#include <cstring>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"

using namespace casebook::simulator;

namespace {

constexpr int clock_kilohertz = 1'000'000;

/// What is left at 0 is a feature that the device lacks.
cudaDeviceProp device_properties() {
  namespace model = device_model;
  cudaDeviceProp device{};
  std::strcpy(device.name, "Casebook simulator");
  device.major = model::architecture / 10;
  device.minor = model::architecture % 10;
  device.multiProcessorCount = Machine::multiprocessor_count;
  device.warpSize = warp_size;
  device.maxThreadsPerBlock = model::max_threads_per_block;
  device.maxThreadsPerMultiProcessor = model::max_threads_per_multiprocessor;
  device.maxBlocksPerMultiProcessor = model::max_blocks_per_multiprocessor;
  std::copy(model::max_block.begin(), model::max_block.end(), device.maxThreadsDim);
  std::copy(model::max_grid.begin(), model::max_grid.end(), device.maxGridSize);
  device.regsPerBlock = device.regsPerMultiprocessor = 64 * 1024;
  device.totalGlobalMem = model::memory_bytes;
  device.totalConstMem = 64 * 1024;
  device.sharedMemPerBlock = model::default_shared_bytes;
  device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor = model::max_shared_bytes;
  device.memPitch = model::max_pitch;
  device.textureAlignment = model::pitch_alignment;
  device.l2CacheSize = 4 << 20;
  device.memoryBusWidth = 256;
  device.asyncEngineCount = 2;
  for (int* feature :
       {&device.canMapHostMemory, &device.concurrentKernels, &device.unifiedAddressing,
        &device.streamPrioritiesSupported, &device.globalL1CacheSupported,
        &device.localL1CacheSupported, &device.managedMemory, &device.concurrentManagedAccess,
        &device.canUseHostPointerForRegisteredMem, &device.cooperativeLaunch,
        &device.hostRegisterSupported, &device.memoryPoolsSupported}) {
    *feature = 1;
  }
#if CUDART_VERSION < 13000
  device.clockRate = device.memoryClockRate = clock_kilohertz;
  device.deviceOverlap = 1;
#endif
  return device;
}

int attribute_value(cudaDeviceAttr attribute) {
  static const cudaDeviceProp device = device_properties();
  const auto narrow = [](std::size_t bytes) { return static_cast<int>(bytes); };
  const std::pair<cudaDeviceAttr, int> values[] = {
      {cudaDevAttrComputeCapabilityMajor, device.major},
      {cudaDevAttrComputeCapabilityMinor, device.minor},
      {cudaDevAttrMultiProcessorCount, device.multiProcessorCount},
      {cudaDevAttrWarpSize, device.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, device.maxThreadsPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, device.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, device.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxBlockDimX, device.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, device.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, device.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, device.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, device.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, device.maxGridSize[2]},
      {cudaDevAttrMaxRegistersPerBlock, device.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, device.regsPerMultiprocessor},
      {cudaDevAttrTotalConstantMemory, narrow(device.totalConstMem)},
      {cudaDevAttrMaxSharedMemoryPerBlock, narrow(device.sharedMemPerBlock)},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, narrow(device.sharedMemPerBlockOptin)},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, narrow(device.sharedMemPerMultiprocessor)},
      {cudaDevAttrMaxPitch, narrow(device.memPitch)},
      {cudaDevAttrTextureAlignment, narrow(device.textureAlignment)},
      {cudaDevAttrL2CacheSize, device.l2CacheSize},
      {cudaDevAttrGlobalMemoryBusWidth, device.memoryBusWidth},
      {cudaDevAttrClockRate, clock_kilohertz},
      {cudaDevAttrMemoryClockRate, clock_kilohertz},
      {cudaDevAttrAsyncEngineCount, device.asyncEngineCount},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrCanMapHostMemory, device.canMapHostMemory},
      {cudaDevAttrConcurrentKernels, device.concurrentKernels},
      {cudaDevAttrUnifiedAddressing, device.unifiedAddressing},
      {cudaDevAttrStreamPrioritiesSupported, device.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, device.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, device.localL1CacheSupported},
      {cudaDevAttrManagedMemory, device.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, device.concurrentManagedAccess},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, device.canUseHostPointerForRegisteredMem},
      {cudaDevAttrCooperativeLaunch, device.cooperativeLaunch},
      {cudaDevAttrHostRegisterSupported, device.hostRegisterSupported},
      {cudaDevAttrMemoryPoolsSupported, device.memoryPoolsSupported},
  };
  for (const auto& [known, value] : values) {
    if (known == attribute) return value;
  }
  return 0;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return host_call([&](Runtime&) {
    require_device(device);
    output(properties) = device_properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return host_call([&](Runtime&) {
    require_device(device);
    require(attribute > 0 && attribute < cudaDevAttrMax, "There is no such attribute.");
    output(value) = attribute_value(attribute);
  });
}
