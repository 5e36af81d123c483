#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"

using namespace casebook::simulator;

namespace {

namespace model = device_model;

/// The device, in both forms in which a program can ask for it.
class DeviceDescription {
 public:
  DeviceDescription() {
    std::strcpy(device.name, "Casebook simulator");
    device.totalGlobalMem = model::memory_bytes;
    describe_limits();
    describe_textures();
    describe_features();
    describe_removed_fields();
    describe_place();
  }

  cudaDeviceProp device{};
  std::map<cudaDeviceAttr, int> attributes;

 private:
  template <typename Field>
  void set(cudaDeviceAttr attribute, Field& field, std::uint32_t value) {
    field = static_cast<Field>(value);
    attributes[attribute] = static_cast<int>(value);
  }
  void set_each(const std::vector<cudaDeviceAttr>& axes, int* fields, Index3 values) {
    for (std::size_t i = 0; i < axes.size(); ++i) set(axes[i], fields[i], values[i]);
  }

  void describe_limits() {
    set(cudaDevAttrComputeCapabilityMajor, device.major, model::architecture / 10);
    set(cudaDevAttrComputeCapabilityMinor, device.minor, model::architecture % 10);
    set(cudaDevAttrMultiProcessorCount, device.multiProcessorCount, Machine::multiprocessor_count);
    set(cudaDevAttrWarpSize, device.warpSize, warp_size);
    set(cudaDevAttrMaxThreadsPerBlock, device.maxThreadsPerBlock, model::max_threads_per_block);
    set(cudaDevAttrMaxThreadsPerMultiProcessor, device.maxThreadsPerMultiProcessor,
        model::max_threads_per_multiprocessor);
    set(cudaDevAttrMaxBlocksPerMultiprocessor, device.maxBlocksPerMultiProcessor,
        model::max_blocks_per_multiprocessor);
    set_each({cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ},
             device.maxThreadsDim, model::max_block);
    set_each({cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ},
             device.maxGridSize, model::max_grid);
    set(cudaDevAttrMaxRegistersPerBlock, device.regsPerBlock, 64 * 1024);
    set(cudaDevAttrMaxRegistersPerMultiprocessor, device.regsPerMultiprocessor, 64 * 1024);
    set(cudaDevAttrTotalConstantMemory, device.totalConstMem, 64 * 1024);
    set(cudaDevAttrMaxSharedMemoryPerBlock, device.sharedMemPerBlock, model::default_shared_bytes);
    set(cudaDevAttrMaxSharedMemoryPerBlockOptin, device.sharedMemPerBlockOptin,
        model::max_shared_bytes);
    set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device.sharedMemPerMultiprocessor,
        model::max_shared_bytes + model::reserved_shared_bytes);
    set(cudaDevAttrReservedSharedMemoryPerBlock, device.reservedSharedMemPerBlock,
        model::reserved_shared_bytes);
    set(cudaDevAttrMaxPitch, device.memPitch, model::max_pitch);
    set(cudaDevAttrL2CacheSize, device.l2CacheSize, 40 << 20);
    set(cudaDevAttrGlobalMemoryBusWidth, device.memoryBusWidth, 5120);
    set(cudaDevAttrAsyncEngineCount, device.asyncEngineCount, 2);
  }

  /// As an H100 gives them. Programs print them and align by them, without using a texture.
  void describe_textures() {
    set(cudaDevAttrTextureAlignment, device.textureAlignment, model::pitch_alignment);
    set(cudaDevAttrTexturePitchAlignment, device.texturePitchAlignment, 32);
    set(cudaDevAttrSurfaceAlignment, device.surfaceAlignment, 512);
    set(cudaDevAttrMaxTexture1DWidth, device.maxTexture1D, 131072);
    set(cudaDevAttrMaxTexture1DMipmappedWidth, device.maxTexture1DMipmap, 32768);
    set(cudaDevAttrMaxTextureCubemapWidth, device.maxTextureCubemap, 32768);
    set(cudaDevAttrMaxSurface1DWidth, device.maxSurface1D, 32768);
    set(cudaDevAttrMaxSurfaceCubemapWidth, device.maxSurfaceCubemap, 32768);
    set_each({cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight}, device.maxTexture2D,
             {131072, 65536});
    set_each({cudaDevAttrMaxTexture2DMipmappedWidth, cudaDevAttrMaxTexture2DMipmappedHeight},
             device.maxTexture2DMipmap, {32768, 32768});
    set_each({cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
              cudaDevAttrMaxTexture2DLinearPitch},
             device.maxTexture2DLinear, {131072, 65000, 2097120});
    set_each({cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight},
             device.maxTexture2DGather, {32768, 32768});
    set_each(
        {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth},
        device.maxTexture3D, {16384, 16384, 16384});
    set_each({cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt,
              cudaDevAttrMaxTexture3DDepthAlt},
             device.maxTexture3DAlt, {8192, 8192, 32768});
    set_each({cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers},
             device.maxTexture1DLayered, {32768, 2048});
    set_each({cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
              cudaDevAttrMaxTexture2DLayeredLayers},
             device.maxTexture2DLayered, {32768, 32768, 2048});
    set_each({cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapLayeredLayers},
             device.maxTextureCubemapLayered, {32768, 2046});
    set_each({cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight}, device.maxSurface2D,
             {131072, 65536});
    set_each(
        {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth},
        device.maxSurface3D, {16384, 16384, 16384});
    set_each({cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers},
             device.maxSurface1DLayered, {32768, 2048});
    set_each({cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
              cudaDevAttrMaxSurface2DLayeredLayers},
             device.maxSurface2DLayered, {32768, 32768, 2048});
    set_each({cudaDevAttrMaxSurfaceCubemapLayeredWidth, cudaDevAttrMaxSurfaceCubemapLayeredLayers},
             device.maxSurfaceCubemapLayered, {32768, 2046});
  }

  void describe_features() {
    set(cudaDevAttrCanMapHostMemory, device.canMapHostMemory, 1);
    set(cudaDevAttrConcurrentKernels, device.concurrentKernels, 1);
    set(cudaDevAttrUnifiedAddressing, device.unifiedAddressing, 1);
    set(cudaDevAttrStreamPrioritiesSupported, device.streamPrioritiesSupported, 1);
    set(cudaDevAttrGlobalL1CacheSupported, device.globalL1CacheSupported, 1);
    set(cudaDevAttrLocalL1CacheSupported, device.localL1CacheSupported, 1);
    set(cudaDevAttrManagedMemory, device.managedMemory, 1);
    set(cudaDevAttrConcurrentManagedAccess, device.concurrentManagedAccess, 1);
    set(cudaDevAttrCanUseHostPointerForRegisteredMem, device.canUseHostPointerForRegisteredMem, 1);
    set(cudaDevAttrCooperativeLaunch, device.cooperativeLaunch, 1);
    set(cudaDevAttrHostRegisterSupported, device.hostRegisterSupported, 1);
    set(cudaDevAttrMemoryPoolsSupported, device.memoryPoolsSupported, 1);
    set(cudaDevAttrComputePreemptionSupported, device.computePreemptionSupported, 1);
    // What the device truly lacks. Their fields are 0 already.
    for (const cudaDeviceAttr lacking :
         {cudaDevAttrKernelExecTimeout, cudaDevAttrIntegrated, cudaDevAttrComputeMode,
          cudaDevAttrEccEnabled, cudaDevAttrTccDriver, cudaDevAttrIsMultiGpuBoard,
          cudaDevAttrHostNativeAtomicSupported, cudaDevAttrPageableMemoryAccess,
          cudaDevAttrPageableMemoryAccessUsesHostPageTables,
          cudaDevAttrDirectManagedMemAccessFromHost, cudaDevAttrClusterLaunch}) {
      attributes[lacking] = 0;
    }
  }

  /// The device is on no bus and in no NUMA node. Those attributes are refused; a field cannot be,
  /// so it gets a value that no device has, or CUDA's own for "none".
  void describe_place() {
    std::memcpy(device.uuid.bytes, "casebook.device0", sizeof device.uuid.bytes);
    device.pciDomainID = device.pciBusID = device.pciDeviceID = device.multiGpuBoardGroupID = -1;
#if CUDART_VERSION >= 13000
    device.deviceNumaId = device.hostNumaId = -1;
    device.gpuPciDeviceID = device.gpuPciSubsystemID = ~0U;
#endif
  }

  /// CUDA 13 has only the attributes of these.
  void describe_removed_fields() {
#if CUDART_VERSION < 13000
    cudaDeviceProp& fields = device;
#else
    struct {
      int clockRate, memoryClockRate, deviceOverlap, maxTexture1DLinear,
          singleToDoublePrecisionPerfRatio;
    } fields{};
#endif
    constexpr int clock_kilohertz = 1'000'000;
    set(cudaDevAttrClockRate, fields.clockRate, clock_kilohertz);
    set(cudaDevAttrMemoryClockRate, fields.memoryClockRate, clock_kilohertz);
    set(cudaDevAttrGpuOverlap, fields.deviceOverlap, 1);
    set(cudaDevAttrMaxTexture1DLinearWidth, fields.maxTexture1DLinear, 1 << 28);
    set(cudaDevAttrSingleToDoublePrecisionPerfRatio, fields.singleToDoublePrecisionPerfRatio, 2);
  }
};

const DeviceDescription& the_device() {
  static const DeviceDescription description;
  return description;
}

int attribute_value(cudaDeviceAttr attribute) {
  const auto known = the_device().attributes.find(attribute);
  if (known != the_device().attributes.end()) return known->second;
  const std::map<int, std::string> names = {
#include "attribute_names.inc"
  };
  const auto name = names.find(attribute);
  throw Unsupported("the device attribute " +
                    (name != names.end() ? name->second : std::to_string(attribute)));
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return host_call([&](Runtime&) {
    require_device(device);
    output(properties) = the_device().device;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return host_call([&](Runtime&) {
    require_device(device);
    require(attribute > 0 && attribute < cudaDevAttrMax, "There is no such attribute.");
    output(value) = attribute_value(attribute);
  });
}
