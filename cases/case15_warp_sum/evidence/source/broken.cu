#include <cuda_runtime.h>

#include <algorithm>

#include "kernel.hpp"

constexpr int kWarpSize = 32;
constexpr int kWarps = 4;
constexpr int kThreads = kWarps * kWarpSize;
constexpr int kMaxBlocks = 64;

// Leaves the sum of the warp's 32 values in row[0].
__device__ void fold_row(int* row, int lane, int value) {
  row[lane] = value;
  for (int width = kWarpSize / 2; width > 0; width /= 2) {
    if (lane < width) {
      row[lane] += row[lane + width];
    }
  }
}

__global__ void sum_blocks(const int* values, int count, int* total) {
  __shared__ int rows[kWarps][kWarpSize];

  int own = 0;
  const size_t stride = size_t{gridDim.x} * kThreads;
  for (size_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += stride) own += values[i];

  fold_row(rows[threadIdx.x / kWarpSize], threadIdx.x % kWarpSize, own);
  __syncthreads();

  if (threadIdx.x == 0) {
    int block_total = 0;
    for (int warp = 0; warp < kWarps; ++warp) block_total += rows[warp][0];
    atomicAdd(total, block_total);
  }
}

void sum_values(const int* values, int count, int* total) {
  cudaMemsetAsync(total, 0, sizeof(int));
  const int blocks = std::min(count / kThreads + 1, kMaxBlocks);
  sum_blocks<<<blocks, kThreads>>>(values, count, total);
}
