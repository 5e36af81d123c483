// What the runtime answers after a call that it refused, and after a kernel that faulted.
#include <cstdio>

#define SHOW(call) std::printf("  %-30s %s\n", #call, cudaGetErrorName(call))

__global__ void store(int* target) { *target = 1; }

int main() {
  int* data = nullptr;
  const size_t petabyte = size_t{1} << 50;

  std::puts("A call is refused");
  SHOW(cudaMalloc(&data, petabyte));
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&data, 4));

  std::puts("A kernel faults");
  store<<<1, 1>>>(nullptr);
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&data, 4));
  SHOW(cudaDeviceSynchronize());
}
