#pragma once

// A fault and its correct twin are one kernel. A comment `name: kind` marks the fault's line.
#include "../../conformance/programs/scenario.cuh"

/// The kernel gets zeroed words, and a 20 that the compiler does not know.
inline void launch(void (*kernel)(int*, int), int blocks, int threads) {
  const Buffer<int> words(4096);
  kernel<<<blocks, threads>>>(words, 20);
  cudaDeviceSynchronize();
}

#define TWINS(name, blocks, threads)                                \
  template <bool is_faulty>                                         \
  __global__ void name(int* words, int n);                          \
  FAULT(memcheck, name) { launch(name<true>, blocks, threads); }    \
  SCENARIO(name##_mended) { launch(name<false>, blocks, threads); } \
  template <bool is_faulty>                                         \
  __global__ void name(int* words, int n)

#define CORRECT(name, blocks, threads)              \
  __global__ void name(int* words, int n);          \
  SCENARIO(name) { launch(name, blocks, threads); } \
  __global__ void name(int* words, int n)

__device__ inline int own() { return blockIdx.x * blockDim.x + threadIdx.x; }
