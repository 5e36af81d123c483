// One memory fault for each check. A comment `scenario: kind` marks the line of the first finding;
// `simulator only` says that Compute Sanitizer reports nothing there.
#include <cassert>

#include "scenario.cuh"

static void finish() { SHOW(cudaDeviceSynchronize()); }

__global__ void write_at(int* values, int index) {
  if (threadIdx.x == 3) values[index] = 1;  // global_overrun: out_of_bounds
}

FAULT(memcheck, global_overrun) {
  const Buffer<int> values(1000);
  write_at<<<1, 32>>>(values, 1000);
  cudaDeviceSynchronize();
}

__global__ void read_at(const double* values, long long index, double* output) {
  *output = values[index];  // null_read: out_of_bounds
}

FAULT(memcheck, null_read) {
  const Buffer<double> output(1);
  read_at<<<1, 1>>>(nullptr, 2, output);
  finish();
}

__global__ void count_at(unsigned* counts, int index) {
  atomicAdd(&counts[index], 1);  // atomic_underrun: out_of_bounds
}

FAULT(memcheck, atomic_underrun) {
  const Buffer<unsigned> counts(8);
  count_at<<<1, 1>>>(counts, -1);
  cudaDeviceSynchronize();
}

__global__ void write_shared(int* output, int index) {
  extern __shared__ int cells[];
  cells[index] = 1;  // shared_overrun: out_of_bounds
  __syncthreads();
  *output = cells[0];
}

FAULT(memcheck, shared_overrun) {
  const Buffer<int> output(1);
  write_shared<<<1, 1, 1024>>>(output, 2000);
  cudaDeviceSynchronize();
}

__global__ void write_local(int* output, int index) {
  int cells[8] = {};
  cells[index] = 1;  // local_overrun: out_of_bounds
  *output = cells[*output];
}

FAULT(memcheck, local_overrun) {
  const Buffer<int> output(1);
  write_local<<<1, 1>>>(output, 100000);
  cudaDeviceSynchronize();
}

__global__ void read_vector(const float* values, float4* output) {
  *output = *reinterpret_cast<const float4*>(values + 1);  // misaligned_vector: misaligned
}

FAULT(memcheck, misaligned_vector) {
  const Buffer<float> values(16);
  const Buffer<float4> output(1);
  read_vector<<<1, 1>>>(values, output);
  finish();
}

__global__ void increment(int* value) {
  *value += 1;  // use_after_free: use_after_free, out_of_bounds on a GPU
}

FAULT(memcheck, use_after_free) {
  const Buffer<int> neighbour(1);
  int* stale = Buffer<int>(1);
  increment<<<1, 1>>>(stale);
  cudaDeviceSynchronize();
}

__global__ void copy_all(const int* input, int* output) {
  output[threadIdx.x] = input[threadIdx.x];  // uninitialized_read: uninitialized
}

FAULT(initcheck, uninitialized_read) {
  const Buffer<int> output(32);
  int* input = nullptr;
  cudaMalloc(&input, output.bytes());
  cudaMemset(input, 0, output.bytes() - sizeof(int));
  copy_all<<<1, 32>>>(input, output);
  finish();
  cudaFree(input);
}

FAULT(memcheck, leak) {
  void* lost = nullptr;
  cudaMalloc(&lost, 100);  // leak: leak
  finish();
}

__device__ __noinline__ void escape(int seed, int** pointer) {
  int cells[4] = {seed, seed + 1, seed + 2, seed + 3};
  *pointer = &cells[seed % 4];
}

__global__ void read_dead_frame(int* output) {
  int* pointer = nullptr;
  escape(*output, &pointer);
  *output = *pointer;  // dead_frame: dead_frame, simulator only
}

FAULT(memcheck, dead_frame) {
  const Buffer<int> output(1);
  read_dead_frame<<<1, 1>>>(output);
  cudaDeviceSynchronize();
}

__global__ void insist(unsigned limit) {
  assert(threadIdx.x < limit);  // failed_assertion: assert
}

FAULT(memcheck, failed_assertion) {
  insist<<<1, 8>>>(7);
  finish();
}

__global__ void give_up() {
  if (threadIdx.x == 2) __trap();  // trap: trap
}

FAULT(memcheck, trap) {
  give_up<<<1, 8>>>();
  finish();
}

__device__ __noinline__ int descend(int depth) {
  volatile int padding[16];
  padding[depth % 16] = depth;
  return depth == 0 ? 0 : descend(depth - 1) + padding[depth % 16];  // stack_overflow: other
}

__global__ void overflow_stack(int* output) { *output = descend(1000000); }

FAULT(memcheck, stack_overflow) {
  const Buffer<int> output(1);
  overflow_stack<<<1, 1>>>(output);
  finish();
}
