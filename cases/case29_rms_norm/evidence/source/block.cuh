#pragma once

// Not part of the exercise.

inline constexpr int kWarpSize = 32;

// The sum over a block of whole warps, for every thread. `partials` is shared memory for kWarpSize
// floats, and is in use until the block's next barrier.
__device__ inline float block_sum(float value, float* partials) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, step);
  }
  if (threadIdx.x % kWarpSize == 0) partials[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  float sum = 0.0f;
  for (unsigned warp = 0; warp < blockDim.x / kWarpSize; ++warp) sum += partials[warp];
  return sum;
}
