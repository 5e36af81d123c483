#pragma once

// Reductions over a block of kThreads. Every thread must call them, and every thread gets the
// result. They are not part of the exercise.

inline constexpr int kThreads = 256;
inline constexpr int kWarpSize = 32;
inline constexpr int kWarps = kThreads / kWarpSize;

__device__ inline float block_max(float value) {
  __shared__ float partials[kWarps];
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, step));
  }
  if (threadIdx.x % kWarpSize == 0) partials[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < kWarps; ++warp) value = fmaxf(value, partials[warp]);
  __syncthreads();  // The next call writes the partials again.
  return value;
}

__device__ inline float block_sum(float value) {
  __shared__ float partials[kWarps];
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, step);
  }
  if (threadIdx.x % kWarpSize == 0) partials[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < kWarps; ++warp) value += partials[warp];
  __syncthreads();  // The next call writes the partials again.
  return value;
}
