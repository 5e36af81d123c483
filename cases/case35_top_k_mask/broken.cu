#include <cmath>

#include "block.cuh"
#include "kernel.hpp"

// One block a row. Bisection finds a threshold with k logits above it, so nothing is sorted.
__global__ void mask_rows(const float* logits, float* masked, int columns, int k) {
  const float* in = logits + blockIdx.x * columns;
  float* out = masked + blockIdx.x * columns;

  float least = INFINITY;
  float most = -INFINITY;
  for (int column = threadIdx.x; column < columns; column += kThreads) {
    const float logit = in[column];
    least = fminf(least, logit);
    most = fmaxf(most, logit);
  }

  // The k-th largest is above `low`, and not above `high`.
  float low = nextafterf(block_min(least), -INFINITY);
  float high = block_max(most);
  int kept = columns;
  RowCounter counter(in, columns);
  // Ties can keep the count over k. The search then ends when no float is left between the two.
  while (kept > k && nextafterf(low, high) < high) {
    const float middle = (low + high) / 2;
    const int above = counter.above(middle);
    if (above >= k) {
      low = middle;
      kept = above;
    } else {
      high = middle;
    }
  }

  for (int column = threadIdx.x; column < columns; column += kThreads) {
    out[column] = in[column] > low ? in[column] : -INFINITY;
  }
}

void top_k_mask(const float* logits, float* masked, int rows, int columns, int k) {
  mask_rows<<<rows, kThreads>>>(logits, masked, columns, k);
}
