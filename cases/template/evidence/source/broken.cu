// The step from each value to the next.

#include "kernel.hpp"

__global__ void subtract_neighbours(const int* values, int* steps, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  steps[i] = values[i + 1] - values[i];
}

void adjacent_difference(const int* values, int* steps, int count) {
  subtract_neighbours<<<blocks_for(count), kThreads>>>(values, steps, count);
}
