// Declared pools. A comment `scenario: kind` marks the line of the first finding.
#include "pool.cuh"
#include "scenario.cuh"

__global__ void count(int* cells) { cells[threadIdx.x] = threadIdx.x; }
__global__ void overrun(int* cells) { cells[threadIdx.x] = 1; }  // past_a_block: out_of_bounds
__global__ void late(int* cell) { *cell = 1; }  // given_back: use_after_free, out_of_bounds on a GPU
__global__ void closed(int* cell) { *cell = 2; }  // heap_unregistered: use_after_free, out_of_bounds on a GPU
__global__ void stale(int* cell) { *cell = *cell + 1; }  // reused_unwritten: uninitialized

void print_block(const int* block, size_t count) {
  std::vector<int> values(count);
  SHOW(cudaMemcpy(values.data(), block, count * sizeof(int), cudaMemcpyDeviceToHost));
  print("block", values);
}

SCENARIO(blocks_come_and_go) {
  Pool pool;
  int* const first = pool.take(0, 8);
  count<<<1, 8>>>(first);
  pool.resize(first, 12);
  count<<<1, 12>>>(first);
  print_block(first, 12);
  // A launch sees the blocks as they were when it was issued.
  count<<<1, 12>>>(first);
  pool.give_back(first);
  count<<<1, 4>>>(pool.take(2, 4));
  pool.reset();
  int* const last = pool.take(0, 4);
  count<<<1, 4>>>(last);
  print_block(last, 4);
}

SCENARIO(copies_ignore_blocks) {
  Pool pool;
  pool.take(0, 4);
  SHOW(cudaMemset(pool.cells, 0, 4096));
  print_block(pool.cells + 2, 4);
}

// Only addresses are judged, so a neighbour hides an overrun.
SCENARIO(into_a_neighbour) {
  Pool pool;
  int* const first = pool.take(0, 4);
  int* const second = pool.take(4, 4);
  count<<<1, 8>>>(first);
  print_block(second, 4);
}

FAULT(memcheck, past_a_block) {
  Pool pool;
  int* const first = pool.take(0, 8);
  pool.take(64, 8);
  overrun<<<1, 9>>>(first);
  cudaDeviceSynchronize();
}

FAULT(memcheck, given_back) {
  Pool pool;
  int* const block = pool.take(16, 8);
  pool.give_back(block);
  late<<<1, 1>>>(block);
  cudaDeviceSynchronize();
}

FAULT(memcheck, heap_unregistered) {
  Pool pool;
  int* const block = pool.take(0, 8);
  pool.unregister();
  closed<<<1, 1>>>(block);
  cudaDeviceSynchronize();
}

FAULT(initcheck, reused_unwritten) {
  Pool pool;
  int* const block = pool.take(0, 8);
  count<<<1, 8>>>(block);
  pool.give_back(block);
  stale<<<1, 1>>>(pool.take(0, 8));
  cudaDeviceSynchronize();
}
