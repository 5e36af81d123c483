#pragma once

#include <cuda_runtime_api.h>

#include "host_pool.hpp"

constexpr int kMaxRank = 6;

// Each row of `indices` gives the first `depth` coordinates of a slice of `data`, all in range. The
// slices go to `output`, one after another. The pointers are to row-major device arrays.
struct Gather {
  const float* data;    // Fewer than 2^31 elements.
  int rank;             // From 1 to kMaxRank.
  int shape[kMaxRank];  // Each at least 1.
  const int* indices;   // count x depth
  int count;            // From 1 to 100,000.
  int depth;            // From 1 to rank.
  float* output;        // At most 2^26 elements.
  int* scratch;         // Room for kMaxRank values. It holds anything before a call or a replay.
};

// Queues the gather on `stream`. The pool's tables are all back on return.
//
// The call may be captured into a graph. Each replay then gathers by what the device arrays hold at
// that time. A program may have any number of graphs, and replay them in any order.
void gather_nd(const Gather& gather, HostPool& pool, cudaStream_t stream);
