#include <cmath>

#include "block.cuh"
#include "kernel.hpp"

// A stretch of a row: its largest logit, and its sum of exp(logit - peak).
struct Summary {
  float peak;
  float total;
};

// Brings both sums to the higher peak, so that no exponent is positive.
__device__ Summary merge(Summary a, Summary b) {
  const float peak = fmaxf(a.peak, b.peak);
  const float total = a.total * expf(a.peak - peak) + b.total * expf(b.peak - peak);
  return {peak, total};
}

// One block a row. A single pass, a chunk at a time, finds both the peak and the sum.
__global__ void softmax(const float* logits, float* probabilities, int columns) {
  const float* in = logits + blockIdx.x * columns;
  float* out = probabilities + blockIdx.x * columns;

  Summary row{-INFINITY, 0.0f};
  for (int first = 0; first < columns; first += kThreads) {
    const int column = first + threadIdx.x;
    const float logit = column < columns ? in[column] : -INFINITY;
    const float peak = block_max(logit);
    const float term = expf(logit - peak);
    row = merge(row, {peak, block_sum(term)});
  }

  for (int column = threadIdx.x; column < columns; column += kThreads) {
    out[column] = expf(in[column] - row.peak) / row.total;
  }
}

void online_softmax(const float* logits, float* probabilities, int rows, int columns) {
  softmax<<<rows, kThreads>>>(logits, probabilities, columns);
}
