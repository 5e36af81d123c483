#pragma once

#include "kernel.hpp"
#include "rows.cuh"

// The sort: the experts' work lies in one matrix, expert after expert. Each expert has a row for
// each of its tokens, in their order.

constexpr int kNoSlot = -1;

// Which of a token's slots holds this expert.
__device__ inline int slot_of(const int* chosen, int tokens, int token, int expert) {
  if (token >= tokens) return kNoSlot;
  for (int slot = 0; slot < kChoices; ++slot) {
    if (chosen[token * kChoices + slot] == expert) return slot;
  }
  return kNoSlot;
}

__device__ inline int first_row_of(const int* loads, int expert) {
  int row = 0;
  for (int earlier = 0; earlier < expert; ++earlier) row += loads[earlier];
  return row;
}

// One block for each expert, which looks at kLanes tokens at a time.
__global__ void count_loads(const int* chosen, int tokens, int* loads) {
  const int expert = blockIdx.x;
  int load = 0;
  for (int first = 0; first < tokens; first += kLanes) {
    const int slot = slot_of(chosen, tokens, first + threadIdx.x, expert);
    load += __popc(__ballot_sync(kAllLanes, slot != kNoSlot));
  }
  if (threadIdx.x == 0) loads[expert] = load;
}

// Likewise. It writes the way there and the way back: each row's token, and each slot's row.
__global__ void place_tokens(const int* chosen, int tokens, const int* loads, int* token_of_row,
                             int* row_of_slot) {
  const int expert = blockIdx.x;
  const unsigned lanes_below = (1U << threadIdx.x) - 1;
  int next_row = first_row_of(loads, expert);
  for (int first = 0; first < tokens; first += kLanes) {
    const int token = first + threadIdx.x;
    const int slot = slot_of(chosen, tokens, token, expert);
    const unsigned takers = __ballot_sync(kAllLanes, slot != kNoSlot);
    if (slot != kNoSlot) {
      const int row = next_row + __popc(takers & lanes_below);
      token_of_row[row] = token;
      row_of_slot[token * kChoices + slot] = row;
    }
    next_row += __popc(takers);
  }
}
