// Correct code that a careless check would object to. It must yield no finding.
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

__device__ unsigned blocks_done = 0;

__global__ void last_block_sums(int* partials, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(&blocks_done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(total, partials[i]);
}

__global__ void count_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void maximum_by_compare_and_swap(int* maximum) {
  const int mine = blockIdx.x * blockDim.x + threadIdx.x;
  for (int seen = *maximum; seen < mine;) seen = atomicCAS(maximum, seen, mine);
}

__global__ void rotate_in_tiles(int* out) {
  __shared__ int slots[64];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  slots[threadIdx.x] = threadIdx.x;
  tile.sync();
  out[threadIdx.x] = slots[threadIdx.x ^ 7];
}

__global__ void leave_before_barrier(int* out) {
  __shared__ int slots[40];
  if (threadIdx.x >= 40) return;
  slots[threadIdx.x] = threadIdx.x;
  if (__syncthreads_or(threadIdx.x == 3)) out[threadIdx.x] = slots[39 - threadIdx.x];
}

struct Padded {
  char tag;
  int count;
  double weight;
  short code;
};

__global__ void fill_members(Padded* items) {
  Padded& item = items[threadIdx.x];
  item.tag = 1;
  item.count = 2;
  item.weight = 3;
  item.code = 4;
}

__global__ void copy_whole(Padded* to, const Padded* from) { to[threadIdx.x] = from[threadIdx.x]; }

int main() {
  int* words = nullptr;
  int* partials = nullptr;
  Padded* items = nullptr;
  cudaMalloc(&words, 128 * sizeof(int));
  cudaMemset(words, 0, 4 * sizeof(int));
  cudaMalloc(&partials, 3000 * sizeof(int));
  cudaMalloc(&items, 64 * sizeof(Padded));

  last_block_sums<<<3000, 64>>>(partials, words);
  count_under_lock<<<3, 64>>>(words + 1, words + 2);
  maximum_by_compare_and_swap<<<3, 64>>>(words + 3);
  rotate_in_tiles<<<1, 64>>>(words + 4);
  leave_before_barrier<<<1, 128>>>(words + 4);
  fill_members<<<1, 32>>>(items);
  copy_whole<<<1, 32>>>(items + 32, items);

  int results[4];
  Padded copies[64];
  cudaMemcpy(results, words, sizeof results, cudaMemcpyDeviceToHost);
  cudaMemcpy(copies, items, sizeof copies, cudaMemcpyDeviceToHost);
  std::printf("%d %d %d %d\n", results[0], results[2], results[3], copies[63].code);
  cudaFree(words);
  cudaFree(partials);
  cudaFree(items);
}
