#pragma once

// Operations over a block of kThreads. Every thread must call them, and every thread gets the
// result. They are not part of the exercise.

inline constexpr int kThreads = 128;
inline constexpr int kWarpSize = 32;
inline constexpr int kWarps = kThreads / kWarpSize;

template <typename T, typename Combine>
__device__ T block_reduce(T value, Combine combine) {
  __shared__ T partials[kWarps];
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffff, value, step));
  }
  if (threadIdx.x % kWarpSize == 0) partials[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < kWarps; ++warp) value = combine(value, partials[warp]);
  __syncthreads();  // The next call writes the partials again.
  return value;
}

__device__ inline float block_min(float value) {
  return block_reduce(value, [](float a, float b) { return fminf(a, b); });
}

__device__ inline float block_max(float value) {
  return block_reduce(value, [](float a, float b) { return fmaxf(a, b); });
}

// Counts the logits of one row. It is also the watchdog that keeps a GPU from spinning: it ends the
// kernel with a trap after far more counts than any search needs. Halving all that a float can hold
// down to two neighbours takes under 300.
class RowCounter {
 public:
  __device__ RowCounter(const float* row, int columns) : row_(row), columns_(columns) {}

  __device__ int above(float threshold) {
    if (++counts_ > kMostCounts) __trap();
    int count = 0;
    for (int i = threadIdx.x; i < columns_; i += kThreads) count += row_[i] > threshold;
    return block_reduce(count, [](int a, int b) { return a + b; });
  }

 private:
  static constexpr int kMostCounts = 2500;

  const float* row_;
  int columns_;
  int counts_ = 0;
};
