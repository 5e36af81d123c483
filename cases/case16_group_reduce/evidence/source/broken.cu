#include <cmath>

#include "kernel.hpp"

constexpr int kWarpSize = 32;

struct Peak {
  float value;
  int column;
};

// Splits the warp into groups of `width` neighbouring lanes. Each lane gets its group's peak.
__device__ Peak group_peak(Peak own, int width) {
  const int lane = threadIdx.x % kWarpSize;
  const int groups = kWarpSize / width;
  const int group = lane % groups;
  const unsigned mask = width == kWarpSize ? 0xffffffff : ((1u << width) - 1) << (group * width);

  float best = own.value;
  for (int step = width / 2; step > 0; step /= 2) {
    best = fmaxf(best, __shfl_xor_sync(mask, best, step));
  }
  const unsigned holders = __ballot_sync(mask, own.value == best) & mask;
  return {best, __shfl_sync(mask, own.column, __ffs(holders) - 1)};
}

// A block of W warps takes 32 / W rows, so that one warp can finish them all at once.
__global__ void argmax(const float* values, int* peak_columns, int rows, int columns) {
  __shared__ Peak partials[kWarpSize];
  const int warp = threadIdx.x / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  const int warps = blockDim.x / kWarpSize;
  const int block_rows = kWarpSize / warps;
  const int first_row = blockIdx.x * block_rows;

  for (int r = 0; r < block_rows; ++r) {
    const float* row = values + size_t(min(first_row + r, rows - 1)) * columns;
    Peak own{-INFINITY, 0};
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
      if (row[i] > own.value) own = {row[i], i};
    }
    own = group_peak(own, kWarpSize);
    if (lane == 0) partials[r * warps + warp] = own;
  }
  __syncthreads();

  if (warp == 0) {
    const Peak peak = group_peak(partials[lane], warps);
    const int row = first_row + lane / warps;
    if (lane % warps == 0 && row < rows) peak_columns[row] = peak.column;
  }
}

void row_argmax(const float* values, int* peak_columns, int rows, int columns, int warps) {
  const int block_rows = kWarpSize / warps;
  const int blocks = (rows + block_rows - 1) / block_rows;
  argmax<<<blocks, warps * kWarpSize>>>(values, peak_columns, rows, columns);
}
