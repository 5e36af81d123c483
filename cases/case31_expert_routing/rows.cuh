#pragma once

#include <cstddef>

// What all the stages share. Each of their blocks is one warp.

constexpr int kLanes = 32;
constexpr unsigned kAllLanes = 0xffffffffU;

template <typename T>
__device__ T* row_at(T* matrix, int row, int width) {
  return matrix + static_cast<std::ptrdiff_t>(row) * width;
}

// Every lane gets the total.
__device__ inline float warp_sum(float value) {
  for (int distance = kLanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, distance);
  }
  return value;
}
