#pragma once

// Reductions over a warp. Every lane must call them, and every lane gets the result. They are not
// part of the exercise.

inline constexpr int kWarpSize = 32;

__device__ inline float warp_max(float value) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, step));
  }
  return value;
}

__device__ inline float warp_sum(float value) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, step);
  }
  return value;
}
