#include <cmath>

#include "kernel.hpp"

constexpr int kWarpSize = 32;
constexpr int kMaxThreads = 256;

__device__ float warp_max(float value) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, step));
  }
  return value;
}

__device__ float warp_sum(float value) {
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, step);
  }
  return value;
}

// One block a row.
__global__ void softmax(const float* logits, float* probabilities, int columns) {
  __shared__ float partials[kWarpSize];
  const int warp = threadIdx.x / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  const float* in = logits + size_t{blockIdx.x} * columns;
  float* out = probabilities + size_t{blockIdx.x} * columns;

  float peak = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) peak = fmaxf(peak, in[i]);
  peak = warp_max(peak);
  if (blockDim.x > kWarpSize) {
    if (warp == 0) partials[lane] = -INFINITY;
    __syncthreads();
    if (lane == 0) partials[warp] = peak;
    __syncthreads();
    peak = warp_max(partials[lane]);
  }

  float total = 0.0f;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) total += expf(in[i] - peak);
  total = warp_sum(total);
  if (blockDim.x > kWarpSize) {
    if (warp == 0) partials[lane] = 0.0f;
    __syncthreads();
    if (lane == 0) partials[warp] = total;
    __syncthreads();
    total = warp_sum(partials[lane]);
  }

  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[i] = expf(in[i] - peak) / total;
}

void row_softmax(const float* logits, float* probabilities, int rows, int columns) {
  int threads = kWarpSize;
  while (threads < columns && threads < kMaxThreads) threads *= 2;
  softmax<<<rows, threads>>>(logits, probabilities, columns);
}
