#pragma once

// Operations over a block of kThreads, which every thread must call. They are not part of the
// exercise.

inline constexpr int kThreads = 128;
inline constexpr int kWarpSize = 32;
inline constexpr int kWarps = kThreads / kWarpSize;

__device__ inline int block_max(int value) {
  __shared__ int partials[kWarps];
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value = max(value, __shfl_xor_sync(0xffffffff, value, step));
  }
  if (threadIdx.x % kWarpSize == 0) partials[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  for (int warp = 0; warp < kWarps; ++warp) value = max(value, partials[warp]);
  __syncthreads();  // The next call writes the partials again.
  return value;
}

struct Sums {
  float so_far;  // Over this thread and those before it.
  float total;
};

__device__ inline Sums block_sums(float value) {
  __shared__ float partials[kWarps];
  const int lane = threadIdx.x % kWarpSize;
  const int own_warp = threadIdx.x / kWarpSize;
  for (int step = 1; step < kWarpSize; step *= 2) {
    const float before = __shfl_up_sync(0xffffffff, value, step);
    if (lane >= step) value += before;
  }
  if (lane == kWarpSize - 1) partials[own_warp] = value;
  __syncthreads();
  float total = 0.0f;
  for (int warp = 0; warp < kWarps; ++warp) {
    if (warp == own_warp) value += total;
    total += partials[warp];
  }
  __syncthreads();  // The next call writes the partials again.
  return {value, total};
}
