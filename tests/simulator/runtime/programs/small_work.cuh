// Small kernels and helpers for the programs about queued work.
#pragma once

#include "scenario.cuh"

__global__ void put(int* cell, int value) { *cell = value; }
__global__ void fetch(const int* from, int* to) { *to = *from; }
__global__ void tally(int* total) { atomicAdd(total, 1); }
__global__ void fill(int* values, int stride) {
  values[(blockIdx.x * blockDim.x + threadIdx.x) * stride] = 1;
}
__global__ void fill_volatile(volatile int* values) { values[threadIdx.x] = 7; }

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

struct Managed {
  explicit Managed(size_t count = 1024) { cudaMallocManaged(&cells, count * sizeof(int)); }
  ~Managed() { cudaFree(cells); }
  operator int*() const { return cells; }

  int* cells = nullptr;
};
