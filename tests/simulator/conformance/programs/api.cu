// The runtime API, used correctly.
#include "scenario.cuh"

__device__ int counter = 5;
__constant__ int weights[4];

__global__ void add_weights(int* values, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] += weights[i % 4] + 1;
  if (threadIdx.x == 0) ++counter;
}

SCENARIO_UNDER(initcheck, symbols) {
  const int host_weights[] = {10, 20, 30};
  SHOW(cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights, sizeof(int)));
  const Buffer<int> values(6);
  add_weights<<<1, 4>>>(values, 6);
  print("values", values.read());
  int count = 0;
  size_t size = 0;
  void* address = nullptr;
  SHOW(cudaGetSymbolSize(&size, weights));
  SHOW(cudaGetSymbolAddress(&address, counter));
  SHOW(cudaMemset(address, 1, 1));
  SHOW(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  std::printf("%d %zu\n", count, size);
}

SCENARIO(reset) {
  int count = 9;
  SHOW(cudaMemcpyToSymbol(counter, &count, sizeof count));
  SHOW(cudaDeviceReset());
  add_weights<<<1, 1>>>(nullptr, 0);
  SHOW(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  std::printf("%d\n", count);
}

SCENARIO_UNDER(initcheck, pitched_memory) {
  std::vector<char> host = random_values<char>(5 * 4 * 3, 100);
  char* rows = nullptr;
  size_t pitch = 0;
  SHOW(cudaMallocPitch(&rows, &pitch, 5, 4));
  SHOW(cudaMemcpy2D(rows, pitch, host.data(), 5, 5, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(rows + pitch + 1, pitch, 0x17f, 3, 2));
  SHOW(cudaMemcpy2D(host.data(), 6, rows, pitch, 5, 4, cudaMemcpyDefault));
  print("rows", host);

  cudaPitchedPtr volume{};
  SHOW(cudaMalloc3D(&volume, {5, 4, 3}));
  SHOW(cudaMemset3D(volume, 1, {5, 4, 3}));
  const cudaPitchedPtr dense{host.data(), 5, 5, 4};
  const cudaMemcpy3DParms box{nullptr,   {1, 1, 0}, dense,     nullptr,
                              {2, 0, 1}, volume,    {3, 2, 2}, cudaMemcpyHostToDevice};
  const cudaMemcpy3DParms back{nullptr, {},    volume,    nullptr,
                               {},      dense, {5, 4, 3}, cudaMemcpyDeviceToHost};
  SHOW(cudaMemcpy3D(&box));
  SHOW(cudaMemcpy3D(&back));
  print("volume", host);
  std::printf("%zu %zu %zu %zu\n", pitch, volume.pitch, volume.xsize, volume.ysize);
  SHOW(cudaFree(rows));
  SHOW(cudaFree(volume.ptr));
}

static void describe_pointer(const char* label, const void* pointer) {
  cudaPointerAttributes found{};
  const cudaError_t status = cudaPointerGetAttributes(&found, pointer);
  std::printf("%s: %s, type %d, device %d, on device %d, on host %d\n", label,
              cudaGetErrorName(status), found.type, found.device, found.devicePointer != nullptr,
              found.hostPointer == pointer);
}

SCENARIO(host_memory) {
  int* pinned = nullptr;
  int* mapped = nullptr;
  unsigned flags = 0;
  SHOW(cudaHostAlloc(&pinned, 4 * sizeof(int), cudaHostAllocMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
  SHOW(cudaHostGetFlags(&flags, pinned));
  for (int i = 0; i < 4; ++i) pinned[i] = i;
  add_weights<<<1, 4>>>(mapped, 4);

  std::vector<int> own(4, 7);
  describe_pointer("pageable", own.data());
  SHOW(cudaHostRegister(own.data(), 4 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, own.data(), 0));
  add_weights<<<1, 4>>>(mapped, 4);
  SHOW(cudaDeviceSynchronize());
  std::printf("%d %d %u\n", pinned[3], own[3], flags);
  describe_pointer("pinned", pinned + 1);
  describe_pointer("registered", own.data());
  describe_pointer("device", Buffer<int>(2) + 1);
  SHOW(cudaHostUnregister(own.data()));
  SHOW(cudaFreeHost(pinned));
}

SCENARIO(empty_requests) {
  void* pointer = &pointer;
  SHOW(cudaMalloc(&pointer, 0));
  std::printf("%d\n", pointer == nullptr);
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeAsync(nullptr, nullptr));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(nullptr, 0, 0));
}

SCENARIO(large_memsets) {
  const size_t size = size_t{3} << 30;
  unsigned char* bytes = nullptr;
  SHOW(cudaMalloc(&bytes, size));
  SHOW(cudaMemset(bytes, 0xab, size));
  SHOW(cudaMemset(bytes + 3, 0, size / 2));
  for (const size_t offset : {size_t{1}, size / 4, size / 2 + 1, size / 4 * 3, size - 4}) {
    std::vector<unsigned char> sample(4);
    cudaMemcpy(sample.data(), bytes + offset, sample.size(), cudaMemcpyDeviceToHost);
    print("sample", sample);
  }
  SHOW(cudaFree(bytes));
}

__global__ void __launch_bounds__(128) use_shared(int* output, int last) {
  __shared__ int fixed[100];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[last - threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  output[threadIdx.x] += fixed[1 - threadIdx.x] + dynamic[last - 1 + threadIdx.x];
}

SCENARIO(launches) {
  cudaFuncAttributes attributes{};
  SHOW(cudaFuncGetAttributes(&attributes, use_shared));
  std::printf("%zu %d %d %d\n", attributes.sharedSizeBytes, attributes.maxThreadsPerBlock,
              attributes.maxDynamicSharedSizeBytes, attributes.ptxVersion);
  SHOW(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  const Buffer<int> output(2);
  int* pointer = output;
  int last = 14999;
  void* arguments[] = {&pointer, &last};
  SHOW(cudaLaunchKernel(use_shared, 1, 2, arguments, 60000));
  const cudaLaunchConfig_t config{1, 2, 60000};
  SHOW(cudaLaunchKernelEx(&config, use_shared, pointer, last));
  print("output", output.read());
}

SCENARIO(device_limits) {
  cudaDeviceProp device{};
  SHOW(cudaGetDeviceProperties(&device, 0));
  std::printf("%d %d %d %d %d %zu %zu\n", device.warpSize, device.maxThreadsPerBlock,
              device.maxThreadsDim[2], device.maxGridSize[0], device.maxGridSize[1],
              device.sharedMemPerBlock, device.totalConstMem);
  size_t stack = 0;
  size_t heap = 0;
  SHOW(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  SHOW(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  std::printf("%zu %zu\n", stack, heap);
  for (const int code : {0, 1, 2, 9, 400, 700, 710, 716, 719, 997}) {
    const auto error = static_cast<cudaError_t>(code);
    std::printf("%d %s: %s\n", code, cudaGetErrorName(error), cudaGetErrorString(error));
  }
}
