#pragma once

#include "pool.hpp"

// One of the two products that end attention's backward pass. Row-major device memory.
struct Product {
  const float* weights;  // heads x queries x keys
  const float* rows;     // heads x queries x head_size
  float* gradient;       // kv_heads x keys x head_size
};

// Each run of heads / kv_heads query heads shares one key-value head. A query head's share of a
// gradient is transpose(weights) x rows, times the head's scale. The gradient is the shares' sum.
// Each size is at least 1. Every array has fewer than 2^31 elements, as have all the shares.
struct Backward {
  Product key;
  Product value;
  int heads;  // At most 1024, and a multiple of kv_heads.
  int kv_heads;
  int queries;
  int keys;
  int head_size;             // At most 1024.
  const float* head_scales;  // Host memory, one a head. Null means all 1.
  bool deterministic;        // Add the shares in head order, as doubles, and round once.
};

// Queues the work on the default stream. Scratch comes from `pool`, and is all back on return.
void attention_backward(const Backward& problem, MemoryPool& pool);
