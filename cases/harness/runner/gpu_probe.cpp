// Casebook runs this under Compute Sanitizer to learn whether the two work together here. It prints
// the device's architecture and name, as in `90 NVIDIA H100`, or else what went wrong.

#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  cudaDeviceProp device{};
  void* memory = nullptr;
  cudaError_t status = cudaGetDeviceProperties(&device, 0);
  if (status == cudaSuccess) status = cudaMalloc(&memory, 1);
  if (status == cudaSuccess) status = cudaFree(memory);
  if (status != cudaSuccess) {
    std::printf("%s\n", cudaGetErrorString(status));
    return 1;
  }
  std::printf("%d%d %s\n", device.major, device.minor, device.name);
}
