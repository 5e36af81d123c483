// Mistakes with cp.async and mbarrier. None of them waits for a phase that does not end.
#include "async_ptx.cuh"
#include "scenario.cuh"

// Not a function, so that a finding's innermost line is the marked one.
#define COPY(size, to, from, ...) \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #size __VA_ARGS__ ";" ::"r"(in_shared(to)), "l"(from) : "memory")

static void run_kernel(void (*kernel)(int*, int*), int threads = 64) {
  const Buffer<int> input(256);
  const Buffer<int> output(256);
  kernel<<<1, threads>>>(input, output);
  cudaDeviceSynchronize();
}

__global__ void read_early(int* input, int* output) {
  __shared__ int staged[64];
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  commit();
  __syncthreads();
  output[threadIdx.x] = staged[threadIdx.x ^ 32];  // read_before_the_wait: race
  wait_all();
}

FAULT(racecheck, read_before_the_wait) { run_kernel(read_early); }

__global__ void let_both_pend(int* input, int* output) {
  __shared__ int staged[2][64];
  for (int stage = 0; stage < 2; ++stage) {
    COPY(4, &staged[stage][threadIdx.x], &input[stage * 64 + threadIdx.x]);
    commit();
  }
  wait_group<2>();
  output[threadIdx.x] = staged[0][threadIdx.x];  // too_many_groups_pend: race
  wait_all();
}

FAULT(racecheck, too_many_groups_pend) { run_kernel(let_both_pend); }

__global__ void wait_with_no_commit(int* input, int* output) {
  __shared__ int staged[64];
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  wait_group<0>();
  output[threadIdx.x] = staged[threadIdx.x];  // no_commit: race
  wait_all();
}

FAULT(racecheck, no_commit) { run_kernel(wait_with_no_commit); }

__global__ void wait_with_no_barrier(int* input, int* output) {
  __shared__ int staged[64];
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  wait_all();
  output[threadIdx.x] = staged[threadIdx.x % 32];  // no_barrier: race
}

FAULT(racecheck, no_barrier) { run_kernel(wait_with_no_barrier); }

__global__ void refill_early(int* input, int* output) {
  __shared__ int staged[64];
  staged[threadIdx.x] = input[threadIdx.x];
  __syncthreads();
  output[threadIdx.x] = staged[threadIdx.x % 32];  // refill_too_soon: race
  COPY(4, &staged[threadIdx.x], &input[64 + threadIdx.x]);
  wait_all();
}

FAULT(racecheck, refill_too_soon) { run_kernel(refill_early); }

__global__ void store_over_copy(int* input, int* output) {
  __shared__ int staged[64];
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  staged[threadIdx.x] = 7;  // store_in_flight: race
  wait_all();
  output[threadIdx.x] = staged[threadIdx.x];
}

FAULT(racecheck, store_in_flight) { run_kernel(store_over_copy); }

__global__ void overwrite_source(int* input, int* output) {
  __shared__ int staged[64];
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  input[threadIdx.x] = 7;  // source_overwritten: race, simulator only
  wait_all();
  output[threadIdx.x] = staged[threadIdx.x];
}

FAULT(racecheck, source_overwritten) { run_kernel(overwrite_source); }

__global__ void arrive_untracked(int* input, int* output) {
  __shared__ int staged[64];
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialise(&barrier, 64);
  __syncthreads();
  COPY(4, &staged[threadIdx.x], &input[threadIdx.x]);
  arrive(&barrier);
  await_phase(&barrier, 0);
  output[threadIdx.x] = staged[threadIdx.x ^ 32];  // untracked_copy: race
  wait_all();
}

FAULT(racecheck, untracked_copy) { run_kernel(arrive_untracked); }

__global__ void store_after_arrival(int*, int* output) {
  __shared__ int cells[64];
  __shared__ uint64_t barrier;
  if (threadIdx.x == 0) initialise(&barrier, 64);
  __syncthreads();
  arrive(&barrier);
  cells[threadIdx.x] = 1;
  await_phase(&barrier, 0);
  output[threadIdx.x] = cells[threadIdx.x ^ 32];  // store_after_arriving: race
}

FAULT(racecheck, store_after_arriving) { run_kernel(store_after_arrival); }

__global__ void copy_past_source(int*, int* output) {
  __shared__ __align__(16) int staged[4];
  COPY(16, staged, &output[256]);  // source_overrun: out_of_bounds
  wait_all();
}

FAULT(memcheck, source_overrun) { run_kernel(copy_past_source, 1); }

__global__ void copy_past_destination(int* input, int*) {
  __shared__ int staged[64];
  COPY(4, &staged[input[0] + 20000], input);  // destination_overrun: out_of_bounds
  wait_all();
}

FAULT(memcheck, destination_overrun) { run_kernel(copy_past_destination, 1); }

__global__ void copy_from_odd_place(int* input, int*) {
  __shared__ __align__(16) int staged[4];
  COPY(16, staged, &input[1]);  // misaligned_source: misaligned
  wait_all();
}

FAULT(memcheck, misaligned_source) { run_kernel(copy_from_odd_place, 1); }

__global__ void copy_to_odd_place(int* input, int*) {
  __shared__ __align__(16) int staged[8];
  COPY(16, &staged[input[0] + 2], input);  // misaligned_destination: misaligned
  wait_all();
}

FAULT(memcheck, misaligned_destination) { run_kernel(copy_to_odd_place, 1); }

__global__ void copy_unwritten(int* input, int* output) {
  __shared__ int staged[1];
  COPY(4, staged, input);  // unwritten_source: uninitialized
  wait_all();
  *output = *staged;
}

FAULT(initcheck, unwritten_source) {
  int* input = nullptr;
  cudaMalloc(&input, 64);
  copy_unwritten<<<1, 1>>>(input, Buffer<int>(1));
  cudaFree(input);
}

__global__ void arrive_at_nothing(int*, int*) {
  __shared__ uint64_t barrier;
  const unsigned address = in_shared(&barrier);
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address));  // no_init: barrier
}

FAULT(synccheck, no_init) { run_kernel(arrive_at_nothing, 1); }

// A GPU does not fault here, and brings other bytes.
__global__ void copy_part_from_odd_place(int* input, int*) {
  __shared__ __align__(16) int staged[4];
  COPY(16, staged, &input[1], ", 4");  // misaligned_part: misaligned, simulator only
  wait_all();
}

FAULT(memcheck, misaligned_part) { run_kernel(copy_part_from_odd_place, 1); }
