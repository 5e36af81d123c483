// Plain reads beside atomics: a result that is taken too early, and peeks that can be old.
#include "twins.cuh"

__device__ __noinline__ int fetch(const int* word) { return *word; }

__device__ void raise_to(float* peak, float value) {
  int* const bits = reinterpret_cast<int*>(peak);
  int seen = *bits;
  int assumed;
  do {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

/// The word of the grid, for which a barrier is not enough, or that of the block.
__device__ int* total(int* words, bool of_grid) { return words + (of_grid ? 0 : blockIdx.x); }

TWINS(maximum_stored, 16, 64) {
  atomicMax(total(words, is_faulty), own());
  __syncthreads();
  words[64 + own()] = *total(words, is_faulty) - own();  // maximum_stored: race
}

TWINS(no_barrier, 1, 64) {
  atomicMin(words, -own());
  if (!is_faulty) __syncthreads();
  words[64 + own()] = *words;  // no_barrier: race
}

TWINS(tested_and_stored, 4, 64) {
  atomicOr(total(words, is_faulty), 1 << blockIdx.x);
  __syncthreads();
  const int bits = *total(words, is_faulty);  // tested_and_stored: race
  if (bits > 0) words[64 + own()] = n / bits;
}

TWINS(index_of_maximum, 4, 64) {
  atomicMax(total(words, is_faulty), own());
  __syncthreads();
  if (own() == *total(words, is_faulty)) atomicMin(words + 64, own());  // index_of_maximum: race
}

TWINS(handed_to_the_block, 4, 64) {
  __shared__ int peak;
  atomicMax(total(words, is_faulty), own());
  __syncthreads();
  if (threadIdx.x == 0) peak = *total(words, is_faulty);  // handed_to_the_block: race
  __syncthreads();
  atomicAdd(words + 64, peak - own());
}

TWINS(in_each_round, 4, 64) {
  for (int round = 0; round < n; ++round) {
    atomicMax(total(words, is_faulty), own() + round);
    __syncthreads();
    words[64 + own()] += *total(words, is_faulty);  // in_each_round: race
    __syncthreads();
  }
}

TWINS(float_maximum, 4, 64) {
  auto* const peak = reinterpret_cast<float*>(total(words, is_faulty));
  raise_to(peak, own() + 1.0f);
  __syncthreads();
  words[64 + own()] = n / *peak;  // float_maximum: race
}

TWINS(exchanged_back, 2, 1) {
  atomicExch(total(words, is_faulty), *total(words, is_faulty) + 1);  // exchanged_back: race
}

CORRECT(guarded, 4, 64) {
  if (own() > words[0]) atomicMax(words, own());
  if (-own() < fetch(words + 1)) atomicMin(words + 1, -own());
  __syncthreads();
  bool is_needed = false;
  if (own() % 7 != 0 && max(own(), words[2]) == own()) is_needed = true;
  if (is_needed) atomicMax(words + 2, own());
}

CORRECT(guarded_through_shared_memory, 4, 64) {
  __shared__ int bound;
  if (threadIdx.x == 0) bound = *words;
  __syncthreads();
  if (own() > bound) atomicMax(words, own());
}

CORRECT(first_visit, 4, 64) {
  const int bit = 1 << own() % n;
  int old = *words;
  if ((old & bit) == 0) old = atomicOr(words, bit);
  words[64 + own()] = (old & bit) == 0;
}

CORRECT(search_ends_early, 4, 64) {
  for (int i = 0; i < n; ++i) {
    if (own() * i == 90) atomicExch(words, 1);
    if (*words != 0) return;
  }
}

CORRECT(shortest_paths, 4, 64) { atomicMin(&words[(own() * 7 + 1) % 256], words[own()] - 1); }

CORRECT(labels_spread, 4, 64) {
  const int old = words[own() % n];
  atomicMin(&words[own() % n], -own());
  if (-own() < old) words[64] = 1;
}

CORRECT(claimed_once, 4, 64) {
  atomicCAS(&words[own() % n], 0, own() + 1);
  words[64 + own()] = words[own() % n];
}

CORRECT(beside_an_updated_byte, 4, 64) {
  int seen = 0;
  int assumed;
  do {
    assumed = seen;
    seen = atomicCAS(words, assumed, (assumed + 1) & 0xff);
  } while (seen != assumed);
  words[64 + own()] = reinterpret_cast<const char*>(words)[1];
}

CORRECT(pushed_on_a_list, 4, 64) {
  int head = *words;
  int assumed;
  do {
    words[1 + own()] = assumed = head;
    head = atomicCAS(words, assumed, 1 + own());
  } while (head != assumed);
}

CORRECT(taken_by_the_last_block, 4, 1) {
  atomicMax(words, own());
  __threadfence();
  if (atomicAdd(words + 1, 1) != gridDim.x - 1) return;
  __threadfence();
  words[2] = *words;
}
