// Barriers of cooperative groups, and work in the other arm of a barrier's `if`.
#include <cooperative_groups.h>

#include "twins.cuh"

namespace cg = cooperative_groups;

TWINS(group_rounds, 1, 64) {
  for (int i = 0; i < n; ++i) {
    if ((i + (is_faulty ? threadIdx.x / 32 : 0)) % 2 != 0) continue;
    cg::this_thread_block().sync();  // group_rounds: barrier, inlined
    words[own()] += i;
  }
}

TWINS(group_rounds_unrolled_whole, 1, 64) {
  const cg::thread_block block = cg::this_thread_block();
  block.sync();
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    words[own()] += i;
    if (i == (is_faulty ? threadIdx.x / 32 : n % 2) + 1) continue;
    block.sync();  // group_rounds_unrolled_whole: barrier, inlined
  }
}

TWINS(group_loop_left, 1, 64) {
  const cg::thread_block block = cg::this_thread_block();
  int sum = 0;
  for (int i = threadIdx.x; i < (is_faulty ? 5 * n : 128); i += 64) {
    sum += i;
    block.sync();  // group_loop_left: barrier, inlined
  }
  words[own()] = sum;
}

TWINS(group_skipped, 1, 64) {
  const cg::thread_block block = cg::this_thread_block();
  int value = 1;
  block.sync();
  if (threadIdx.x < (is_faulty ? n + 12 : n + 44)) {
    cg::sync(block);  // group_skipped: barrier, inlined
    value = words[64];
  }
  words[own()] = value;
}

__device__ __forceinline__ void meet() { cg::this_thread_block().sync(); }

CORRECT(group_meets_from_two_places, 1, 64) {
  for (int i = 0; i < n; ++i) {
    if (threadIdx.x < 32) {
      words[own()] = i;
      meet();
    }
    words[64 + own()] += i;
    if (threadIdx.x >= n + 12) meet();
  }
}

CORRECT(group_return, 1, 64) {
  if (threadIdx.x >= n + 12) {
    words[own()] = -1;
    return;
  }
  cg::this_thread_block().sync();
  words[own()] = words[64];
}

CORRECT(group_loop_left_for_good, 1, 64) {
  for (int i = threadIdx.x; i < 14 * n + 8; i += 64) {
    words[i] += i;
    cg::this_thread_block().sync();
  }
}

TWINS(loop_in_else, 16, 64) {
  if (threadIdx.x < (is_faulty ? n + 12 : n + 44)) {
    __syncthreads();  // loop_in_else: barrier
    words[64 + own()] = 1;
  } else {
    for (int i = 0; i < n; ++i) atomicAdd(words + i, 1);
  }
}

TWINS(atomic_in_else, 1, 64) {
  if (threadIdx.x < (is_faulty ? n + 12 : n + 44))
    __syncthreads();  // atomic_in_else: barrier
  else
    atomicAdd(words, 1);
}

TWINS(barrier_in_else, 1, 64) {
  if (threadIdx.x >= (is_faulty ? n + 12 : n + 44)) {
    int sum = 0;
#pragma unroll 2
    for (int i = 0; i < n; ++i) sum += words[128 + i];
    words[own()] = sum;
  } else if (n > 0) {
    __syncthreads();  // barrier_in_else: barrier
    atomicAdd(words + 64, 1);
  }
}

__device__ void fill(int* row, int n) {
  for (int i = 0; i < n; ++i) row[i] = i;
}

TWINS(call_in_else, 1, 64) {
  if (threadIdx.x < (is_faulty ? n + 12 : n + 44)) {
    words[own() * n] = 1;
    cg::this_thread_block().sync();  // call_in_else: barrier, inlined
  } else {
    fill(words + own() * n, n);
  }
}

CORRECT(counted_return, 1, 64) {
  if (threadIdx.x >= n + 12) {
    atomicAdd(words, 1);
    return;
  } else {
    __syncthreads();
    words[1 + own()] = 1;
  }
}

CORRECT(work_before_the_if, 1, 64) {
  if (threadIdx.x >= n + 12) {
    for (int i = 0; i < n; ++i) atomicAdd(words + i, 1);
  }
  if (threadIdx.x < n + 12) {
    __syncthreads();
    words[64 + own()] = 1;
  } else {
  }
}

CORRECT(arms_in_turn, 1, 64) {
#pragma unroll
  for (int round = 0; round < 4; ++round) {
    if ((round + n) % 2 == 1) {
      __syncthreads();
    } else {
      atomicAdd(words, 1);
    }
    if (threadIdx.x >= 32) break;
  }
}
