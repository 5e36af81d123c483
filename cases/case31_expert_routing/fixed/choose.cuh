#pragma once

#include "kernel.hpp"
#include "rows.cuh"

// The router: which experts each token goes to, and how much each of them counts.

// Below every score.
constexpr float kTaken = -1.0F;

// One block for each token.
__global__ void compute_logits(Batch batch, const float* router, float* logits) {
  const int token = blockIdx.x;
  const float* values = row_at(batch.values, token, batch.width);
  for (int expert = 0; expert < kExperts; ++expert) {
    const float* direction = row_at(router, expert, batch.width);
    float partial = 0.0F;
    for (int column = threadIdx.x; column < batch.width; column += kLanes) {
      partial += values[column] * direction[column];
    }
    const float logit = warp_sum(partial);
    if (threadIdx.x == 0) logits[token * kExperts + expert] = logit;
  }
}

// Subtracting the largest logit keeps each exponential at or below one.
__device__ inline void softmax(const float* logits, float* scores) {
  float largest = logits[0];
  for (int expert = 1; expert < kExperts; ++expert) largest = fmaxf(largest, logits[expert]);
  float total = 0.0F;
  for (int expert = 0; expert < kExperts; ++expert) {
    scores[expert] = expf(logits[expert] - largest);
    total += scores[expert];
  }
  for (int expert = 0; expert < kExperts; ++expert) scores[expert] /= total;
}

// One thread for each token. A token has kChoices slots, and the first holds its best expert.
__global__ void choose_experts(const float* logits, int tokens, int* chosen, float* shares) {
  const int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;
  float scores[kExperts];
  softmax(logits + token * kExperts, scores);
  // No comparison with a NaN is true, so the search below would never leave expert 0.
  for (int expert = 0; expert < kExperts; ++expert) {
    if (isnan(scores[expert])) scores[expert] = 0.0F;
  }
  for (int slot = 0; slot < kChoices; ++slot) {
    int best = 0;
    for (int expert = 1; expert < kExperts; ++expert) {
      if (scores[expert] > scores[best]) best = expert;
    }
    chosen[token * kChoices + slot] = best;
    shares[token * kChoices + slot] = scores[best];
    scores[best] = kTaken;
  }
}
