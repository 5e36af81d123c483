#pragma once

#include <cuda_runtime_api.h>

// A bag holds at most this many ids, and the layer learns one weight for each position in a bag.
inline constexpr int kPositions = 16;
inline constexpr float kMomentum = 0.5F;
inline constexpr float kLearningRate = 0.125F;

// Up to 100 million rows, one for each id. All pointers in this file are device pointers.
struct Table {
  const float* rows;
  int columns;  // From 1 to 64.
};

// Bag b is ids[offsets[b]] up to, but not including, ids[offsets[b + 1]]. The offsets never
// decrease, and run from 0 to `samples`.
struct Batch {
  const int* ids;
  const int* bag_of;  // The bag that each id is in.
  const int* offsets;
  int samples;
  int bags;  // From 1 to 32768.
};

// A bag's output is the sum of its ids' rows, each times the weight of its position. This sets
// gradient[p] to the sum, over the ids at position p, of the dot product of the id's row and its
// bag's row of `output_gradient` (bags x columns). It queues the work on the default stream.
void weight_gradient(Table table, Batch batch, const float* output_gradient, float* gradient);

// For each position: velocity = kMomentum * velocity + gradient, then
// weight -= kLearningRate * velocity. Returns an error if it could not queue the work.
cudaError_t optimiser_step(const float* gradient, float* velocity, float* weights);
