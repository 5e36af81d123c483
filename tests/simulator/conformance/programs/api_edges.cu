// The runtime API at the edges of what it allows. `scenario: kind` marks the first finding's line.
#include "scenario.cuh"

__constant__ int table[16];

__global__ void nothing() {}
__global__ void fill(int* values) { values[threadIdx.x] = 7; }
__global__ void read_table(int* out) { *out = table[2]; }
__global__ void use_shared(int* out, int last) {
  extern __shared__ int tile[];
  tile[last] = 7;
  *out = tile[last];
}
__global__ void use_frame(int* out, int count) {
  int frame[64];
  for (int i = 0; i < count; ++i) frame[i * 5 % 64] = table[i];
  *out = frame[count];
}
__global__ void allocate(int** out) {
  *out = static_cast<int*>(malloc(16));
  for (int i = 0; i < 4; ++i) (*out)[i] = 7;
}
__global__ void release(int** in) { free(*in); }
__global__ void print_if(bool wanted) {
  if (wanted) printf("printed\n");
}

#define SHOW_POSITIVE(attribute)                  \
  {                                               \
    int value = -1;                               \
    cudaDeviceGetAttribute(&value, attribute, 0); \
    std::printf(#attribute ": %d\n", value > 0);  \
  }

SCENARIO(attributes) {
  SHOW_POSITIVE(cudaDevAttrTexturePitchAlignment)
  SHOW_POSITIVE(cudaDevAttrSurfaceAlignment)
  SHOW_POSITIVE(cudaDevAttrSingleToDoublePrecisionPerfRatio)
  SHOW_POSITIVE(cudaDevAttrComputePreemptionSupported)
  SHOW_POSITIVE(cudaDevAttrMaxTexture1DWidth)
  SHOW_POSITIVE(cudaDevAttrIntegrated)
  SHOW_POSITIVE(cudaDevAttrKernelExecTimeout)
  SHOW_POSITIVE(cudaDevAttrComputeMode)
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  print<size_t>("alignments", {device.textureAlignment, device.texturePitchAlignment, device.surfaceAlignment});
  print<int>("textures", {device.maxTexture1D, device.maxTexture2D[0], device.maxTexture2D[1], device.maxTexture3D[2]});
  print<int>("surfaces", {device.maxSurface1D, device.maxSurface2D[0], device.maxSurface2D[1], device.maxSurface3D[2]});
  cudaFuncAttributes function;
  cudaFuncGetAttributes(&function, use_frame);
  print<size_t>("use_frame", {function.localSizeBytes, function.constSizeBytes});
  cudaFuncGetAttributes(&function, nothing);
  print<size_t>("nothing", {function.localSizeBytes, function.constSizeBytes});
}

SCENARIO(large_shared_memory) {
  const Buffer<int> out(1);
  for (const int bytes : {96 << 10, 163 << 10}) {
    SHOW(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    use_shared<<<1, 1, bytes>>>(out, bytes / 4 - 1);
    SHOW(cudaGetLastError());
    print("out", out.read());
  }
}

SCENARIO(constant_filled_by_a_kernel) {
  const Buffer<int> out(1);
  int* address = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table);
  fill<<<1, 16>>>(address);
  SHOW(cudaDeviceSynchronize());
  read_table<<<1, 1>>>(out);
  print("out", out.read());
}

SCENARIO(single_rows) {
  const Buffer<char> device(1024);
  static char host[1024];
  SHOW(cudaMemcpy2D(device, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, size_t{1} << 32, host, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device, 0, 0, 16, 1));
}

FAULT(memcheck, bad_flags) {
  cudaEvent_t event, other;
  cudaEventCreate(&event);
  SHOW(cudaEventCreateWithFlags(&other, cudaEventInterprocess));  // bad_flags: api_error
  SHOW(cudaEventCreateWithFlags(&other, cudaEventInterprocess | cudaEventDisableTiming));
  SHOW(cudaStreamWaitEvent(nullptr, event, 8));
  SHOW(cudaStreamWaitEvent(nullptr, event, cudaEventWaitExternal));
  SHOW(cudaEventRecordWithFlags(event, nullptr, 8));
  SHOW(cudaEventRecordWithFlags(event, nullptr, cudaEventRecordExternal));
  SHOW(cudaStreamAddCallback(nullptr, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleBlockingSync));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaInitDevice(0, cudaDeviceScheduleSpin | cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
  SHOW(cudaInitDevice(0, 0, 8));
  SHOW(cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(9)));
  SHOW(cudaFuncSetCacheConfig(nothing, static_cast<cudaFuncCache>(9)));
  SHOW(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, (227 << 10) + 1));
  int blocks = -1;
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 32, 0, 8));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0));
  std::printf("blocks %d\n", blocks);
  SHOW(cudaDeviceSynchronize());
}

FAULT(memcheck, bad_host_memory) {
  alignas(4096) static char host[8192];
  char* pinned = nullptr;
  void* alias = nullptr;
  unsigned flags = 0;
  cudaMallocHost(&pinned, 64);
  SHOW(cudaHostGetDevicePointer(&alias, pinned, 1));  // bad_host_memory: api_error
  SHOW(cudaHostGetDevicePointer(&alias, host, 0));
  SHOW(cudaHostGetFlags(&flags, host));
  SHOW(cudaHostRegister(host, 4096, 0x4000));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaHostAlloc(&alias, 64, 64));
  SHOW(cudaFreeAsync(pinned, nullptr));
  SHOW(cudaFreeHost(pinned));
}

FAULT(memcheck, bad_pitches) {
  const Buffer<char> device(1024);
  static char host[1024];
  SHOW(cudaMemcpy2D(device, 0, host, 16, 16, 2, cudaMemcpyHostToDevice));  // bad_pitches: api_error
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 16, host, 8, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 8, 16, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DAsync(device, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(device, 8, 0, 16, 1));
  SHOW(cudaDeviceSynchronize());
}

FAULT(memcheck, bad_pools) {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  unsigned long long five = 5, zero = 0, value = 1;
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &five));  // bad_pools: api_error
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &five));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &five));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &zero));
  SHOW(cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(0), &zero));
  SHOW(cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(99), &zero));
  SHOW(cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(99), &value));
  void *kept = nullptr, *freed = nullptr;
  cudaMallocAsync(&kept, 1024, nullptr);
  cudaMallocAsync(&freed, 2048, nullptr);
  cudaFreeAsync(freed, nullptr);
  cudaDeviceSynchronize();
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
  SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &value));
  std::printf("high %llu\n", value);
  SHOW(cudaFree(kept));
}

FAULT(memcheck, late_limits) {
  const Buffer<int*> slot(1);
  SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 1000));  // late_limits: api_error
  SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 128));
  SHOW(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1));
  nothing<<<1, 1>>>();
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  print_if<<<1, 1>>>(false);
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  allocate<<<1, 1>>>(slot);
  release<<<1, 1>>>(slot);
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
}

FAULT(memcheck, heap_in_host_calls) {
  const Buffer<int*> slot(1);
  const Buffer<int> device(4);
  int host[4] = {};
  allocate<<<1, 1>>>(slot);
  int* heap = slot.read()[0];
  SHOW(cudaMemcpy(host, heap, 16, cudaMemcpyDeviceToHost));  // heap_in_host_calls: api_error
  SHOW(cudaMemcpy(heap, host, 16, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, heap, 16, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(heap, device, 16, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemset(heap, 0, 16));
  SHOW(cudaFree(heap));
  release<<<1, 1>>>(slot);
  SHOW(cudaDeviceSynchronize());
}

// Last, since the correct scenarios share a process.
SCENARIO(pool_memory_outlives_a_reset) {
  int* kept = nullptr;
  int value = 7;
  cudaMallocAsync(&kept, sizeof value, nullptr);
  cudaMemcpy(kept, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(kept));
}
