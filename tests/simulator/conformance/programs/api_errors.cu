// The runtime API, used wrongly. A comment `scenario: kind` marks the line of the first finding.
#include "scenario.cuh"

__device__ int variable[2];

__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int* pointer) {
  if (pointer != nullptr) *pointer = 1;  // sticky_errors: out_of_bounds
}

#define TRY_SHAPE(...)             \
  store<<<__VA_ARGS__>>>(nullptr); \
  std::printf("<<<%s>>>: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()))

FAULT(memcheck, launch_limits) {
  store<<<dim3(1, 65536), 1>>>(nullptr);  // launch_limits: api_error
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  TRY_SHAPE(0, 1);
  TRY_SHAPE(1, 0);
  TRY_SHAPE(2147483648U, 1);
  TRY_SHAPE(dim3(1, 1, 65536), 1);
  TRY_SHAPE(1, 1024);
  TRY_SHAPE(1, 1025);
  TRY_SHAPE(1, dim3(32, 33));
  TRY_SHAPE(1, dim3(1, 1, 65));
  TRY_SHAPE(1, 1, 49152);
  TRY_SHAPE(1, 1, 49153);
  bounded<<<1, 65>>>();
  SHOW(cudaGetLastError());
  SHOW(cudaLaunchKernel(static_cast<const void*>(nullptr), 1, 1, nullptr, 0, nullptr));
  SHOW(cudaLaunchKernel(static_cast<const void*>("text"), 1, 1, nullptr, 0, nullptr));
  SHOW(cudaLaunchCooperativeKernel(bounded, 100000, 64, nullptr));
  SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
}

FAULT(memcheck, bad_copies) {
  const Buffer<char> device(1024);
  static char host[4096];
  SHOW(cudaMemcpy(device, host, 1025, cudaMemcpyHostToDevice));  // bad_copies: api_error
  SHOW(cudaMemcpy(host, device + 1000, 25, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 9, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 512, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 1025));
  SHOW(cudaMemset(host, 0, 8));
  SHOW(cudaMemset2D(device, 8, 0, 9, 2));
  SHOW(cudaMemcpyToSymbol(variable, host, 8, 4));
  SHOW(cudaMemcpyToSymbol(variable, host, 8, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(host, host, 8));
  SHOW(cudaDeviceSynchronize());
}

FAULT(memcheck, bad_frees) {
  char* device = nullptr;
  char* pinned = nullptr;
  char host[64] = {};
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64);
  SHOW(cudaFree(device + 8));  // bad_frees: api_error
  SHOW(cudaFree(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaMalloc(&device, size_t{1} << 50));
  SHOW(cudaMalloc(static_cast<void**>(nullptr), 8));
}

FAULT(memcheck, bad_handles) {
  cudaEvent_t recorded, unrecorded, untimed;
  cudaEventCreate(&recorded);
  cudaEventCreate(&unrecorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(recorded);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  float time = 0;
  SHOW(cudaSetDevice(99));  // bad_handles: api_error
  SHOW(cudaEventElapsedTime(&time, recorded, unrecorded));
  SHOW(cudaEventElapsedTime(&time, recorded, untimed));
  SHOW(cudaEventQuery(unrecorded));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaStreamDestroy(nullptr));
  cudaStream_t stream;
  SHOW(cudaStreamCreateWithFlags(&stream, 64));
}

FAULT(memcheck, sticky_errors) {
  int* pointer = nullptr;
  int value = 0;
  cudaStream_t stream;
  cudaMalloc(&pointer, sizeof value);
  int* wild = pointer + (1LL << 36);
  void* arguments[] = {&wild};
  SHOW(cudaLaunchKernel(store, 1, 1, arguments));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost));
  SHOW(cudaMemsetAsync(pointer, 0, sizeof value));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaSetDevice(0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(pointer));
  SHOW(cudaMalloc(&pointer, sizeof value));
  TRY_SHAPE(1, 1);
}
