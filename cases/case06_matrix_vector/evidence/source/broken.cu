#include <cstddef>

#include "kernel.hpp"

constexpr int kWarpSize = 32;
// Two rows share each load of the vector.
constexpr int kRowsPerBlock = 2;

// Every lane receives the total.
__device__ float warp_sum(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(0xffffffff, value, distance);
  }
  return value;
}

// One warp a block. Its lanes split the columns between them.
__global__ void multiply_rows(QuantizedMatrix matrix, const float* vectors, int batch,
                              float* output, int output_stride) {
  const int lane = threadIdx.x;
  const int first_row = blockIdx.x * kRowsPerBlock;
  const std::int8_t* weights = matrix.weights + std::size_t(first_row) * matrix.columns;

  for (int vector = 0; vector < batch; ++vector) {
    float sums[kRowsPerBlock] = {};
    for (int column = lane; column < matrix.columns; column += kWarpSize) {
      const float element = vectors[vector * matrix.columns + column];
      for (int row = 0; row < kRowsPerBlock; ++row) {
        sums[row] += weights[row * matrix.columns + column] * element;
      }
    }
    for (float& sum : sums) sum = warp_sum(sum);

    if (lane < kRowsPerBlock) {
      output[vector * output_stride + first_row + lane] = matrix.scale * sums[lane];
    }
  }
}

void multiply(QuantizedMatrix matrix, const float* vectors, int batch, float* output,
              int output_stride) {
  const int blocks = (matrix.rows + kRowsPerBlock - 1) / kRowsPerBlock;
  multiply_rows<<<blocks, kWarpSize>>>(matrix, vectors, batch, output, output_stride);
}
