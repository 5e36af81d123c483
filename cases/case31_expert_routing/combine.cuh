#pragma once

#include "kernel.hpp"
#include "place.cuh"
#include "rows.cuh"

// The experts' work, and its way back to the tokens.

constexpr float kEpsilon = 1e-6F;

// blockIdx.y is the expert, and the blocks along x share its rows.
__global__ void run_experts(Batch batch, Weights weights, const int* loads, const int* token_of_row,
                            float* results) {
  const int expert = blockIdx.y;
  const float* gain = row_at(weights.gain, expert, batch.width);
  const float* bias = row_at(weights.bias, expert, batch.width);
  const int first = first_row_of(loads, expert);
  for (int row = first + blockIdx.x; row < first + loads[expert]; row += gridDim.x) {
    const float* values = row_at(batch.values, token_of_row[row], batch.width);
    float* result = row_at(results, row, batch.width);
    for (int column = threadIdx.x; column < batch.width; column += kLanes) {
      result[column] = fmaxf(0.0F, values[column] * gain[column] + bias[column]);
    }
  }
}

// One block for each token.
__global__ void combine_results(Batch batch, const float* results, const int* row_of_slot,
                                const float* shares, float* output) {
  const int token = blockIdx.x;
  const float* values = row_at(batch.values, token, batch.width);
  float* combined = row_at(output, token, batch.width);
  for (int column = threadIdx.x; column < batch.width; column += kLanes) {
    float sum = values[column];
    for (int slot = 0; slot < kChoices; ++slot) {
      const int row = row_of_slot[token * kChoices + slot];
      const float* result = row_at(results, row, batch.width);
      sum += shares[token * kChoices + slot] * result[column];
    }
    combined[column] = sum;
  }
}

// One block for each token.
__global__ void normalize_rows(float* output, int width) {
  float* values = row_at(output, blockIdx.x, width);
  float squares = 0.0F;
  for (int column = threadIdx.x; column < width; column += kLanes) {
    squares += values[column] * values[column];
  }
  const float scale = rsqrtf(warp_sum(squares) / width + kEpsilon);
  for (int column = threadIdx.x; column < width; column += kLanes) values[column] *= scale;
}
