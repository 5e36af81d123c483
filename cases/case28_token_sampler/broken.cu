#include "block.cuh"
#include "kernel.hpp"

// One block a row, a chunk at a time.
__global__ void draw_tokens(Batch batch, Draw* draws) {
  __shared__ int crossing;  // The first token that takes the sum past the random number.
  __shared__ int latest;    // Rounding can leave the sum short, and then this one is drawn.
  const float* row = batch.probabilities + blockIdx.x * batch.vocabulary;
  const float uniform = batch.uniforms[blockIdx.x];
  if (threadIdx.x == 0) crossing = batch.vocabulary;
  __syncthreads();

  float mass = 0.0f;
  for (int first = 0; first < batch.vocabulary; first += kThreads) {
    const int token = first + threadIdx.x;
    const float probability = token < batch.vocabulary ? row[token] : 0.0f;
    const bool eligible = probability > 0.0f;
    const Sums sums = block_sums(eligible ? probability : 0.0f);
    const int highest = block_max(eligible ? token : kNoToken);
    if (token == highest) latest = token;
    if (eligible && mass + sums.so_far > uniform) atomicMin(&crossing, token);
    __syncthreads();
    if (crossing < batch.vocabulary) break;
    mass += sums.total;
  }

  if (threadIdx.x == 0) {
    const int token = crossing < batch.vocabulary ? crossing : latest;
    draws[blockIdx.x] = {token, row[token]};
  }
}

void sample_tokens(Batch batch, Draw* draws) {
  draw_tokens<<<batch.rows, kThreads>>>(batch, draws);
}
