// Whole kernels that use tensor cores, and their faults.
#include <mma.h>

#include "scenario.cuh"

using namespace nvcuda::wmma;

using FactorA = fragment<matrix_a, 16, 16, 16, half, row_major>;
using FactorB = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

/// Four warps square a matrix of 32 by 32, through shared memory.
__global__ void square_staged(const half* matrix, float* product, bool waits) {
  __shared__ alignas(32) half staged[32][40];
  for (int i = threadIdx.x; i < 32 * 32; i += blockDim.x) staged[i / 32][i % 32] = matrix[i];
  if (waits) __syncthreads();
  const int top = threadIdx.x / 64 * 16, left = threadIdx.x / 32 % 2 * 16;
  FactorA a;
  FactorB b;
  Sums sums;
  fill_fragment(sums, 0);
  for (int k = 0; k < 32; k += 16) {
    load_matrix_sync(a, &staged[top][k], 40);  // tile_read_too_soon: race
    load_matrix_sync(b, matrix + left * 32 + k, 32);
    mma_sync(sums, a, b, sums);
  }
  store_matrix_sync(product + top * 32 + left, sums, 32, mem_row_major);
}

static std::vector<half> small_halves(size_t count) {
  const std::vector<float> values = random_values<float>(count, 9);
  return {values.begin(), values.end()};
}

SCENARIO_UNDER(racecheck, staged_product) {
  const Buffer<half> matrix(small_halves(32 * 32));
  const Buffer<float> product(32 * 32);
  square_staged<<<1, 128>>>(matrix, product, true);
  print_digest("product", product.read());
}

FAULT(racecheck, tile_read_too_soon) {
  const Buffer<half> matrix(small_halves(32 * 32));
  square_staged<<<1, 128>>>(matrix, Buffer<float>(32 * 32), false);
}

/// Stores the first row of the product.
__device__ void finish_product(const FactorA& a, float* row) {
  __shared__ alignas(32) float product[16 * 16];
  FactorB b;
  Sums sums;
  fill_fragment(b, 1);
  fill_fragment(sums, 0);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(product, sums, 16, mem_row_major);
  __syncwarp();
  if (threadIdx.x < 16) row[threadIdx.x] = product[threadIdx.x];
}

#define LOADING_KERNEL(name, ...) \
  __global__ void name(const half* matrix, float* row) { \
    FactorA a; \
    load_matrix_sync(a, __VA_ARGS__); \
    finish_product(a, row); \
  } \
  FAULT(memcheck, name) { run_on_a_tile(name); }

static void run_on_a_tile(void (*kernel)(const half*, float*)) {
  const Buffer<half> matrix(small_halves(20 * 16));
  const Buffer<float> row(16);
  kernel<<<1, 32>>>(matrix, row);
  cudaDeviceSynchronize();
}

LOADING_KERNEL(last_rows, matrix + 5 * 16, 16)  // last_rows: out_of_bounds
LOADING_KERNEL(odd_pointer, matrix + 1, 16)  // odd_pointer: misaligned
LOADING_KERNEL(odd_stride, matrix, 17)  // odd_stride: misaligned, simulator only
LOADING_KERNEL(short_stride, matrix, 18)  // short_stride: misaligned, simulator only
LOADING_KERNEL(lane_pointer, matrix + threadIdx.x / 16 * 16, 16)  // lane_pointer: other, simulator only

__global__ void load_global_tile(const half* matrix, float* row) {
  FactorA a;
  load_matrix_sync(a, matrix, 16);  // unwritten_tile: uninitialized
  finish_product(a, row);
}

FAULT(initcheck, unwritten_tile) {
  half* matrix = nullptr;
  cudaMalloc(&matrix, 16 * 16 * sizeof(half));
  cudaMemset(matrix, 0, 15 * 16 * sizeof(half));
  load_global_tile<<<1, 32>>>(matrix, Buffer<float>(16));
  cudaFree(matrix);
}

__global__ void stage_a_corner(int rows, int columns, float* row) {
  __shared__ alignas(32) half staged[16][16];
  if (threadIdx.x < columns) {
    for (int i = 0; i < rows; ++i) staged[i][threadIdx.x] = threadIdx.x;
  }
  __syncwarp();
  FactorA a;
  load_matrix_sync(a, staged[0], 16);  // unwritten_columns: uninitialized, simulator only
  finish_product(a, row);
}

SCENARIO(unwritten_rows_are_dropped) {
  const Buffer<float> row(16);
  stage_a_corner<<<1, 32>>>(1, 16, row);
  print("row", row.read());
}

FAULT(initcheck, unwritten_columns) { stage_a_corner<<<1, 32>>>(16, 12, Buffer<float>(16)); }

#define LDMATRIX(word, row) \
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" \
               : "=r"(word) : "r"(unsigned(__cvta_generic_to_shared(row))) : "memory")

__global__ void load_rows(int pitch, unsigned* words) {
  __shared__ alignas(16) short rows[32 * 12];
  for (int i = threadIdx.x; i < 32 * 12; i += 32) rows[i] = i;
  __syncwarp();
  LDMATRIX(words[threadIdx.x], rows + threadIdx.x * pitch);  // odd_rows: misaligned
}

FAULT(memcheck, odd_rows) {
  load_rows<<<1, 32>>>(12, Buffer<unsigned>(32));
  cudaDeviceSynchronize();
}
#ifndef __CUDACC_DEBUG__  // there a GPU's lanes do wait for each other
// One warp, with no __syncwarp: that its lanes meet at a matrix instruction orders no memory.
#define ONE_WARP(name) \
  __device__ void name##_body(half* staged, float* sums, float* results); \
  __global__ void name(float* results) { \
    __shared__ alignas(32) half staged[16 * 16]; \
    __shared__ alignas(32) float sums[16 * 16]; \
    for (int i = threadIdx.x; i < 16 * 16; i += 32) staged[i] = sums[i] = i + 1; \
    name##_body(staged, sums, results); \
  } \
  FAULT(racecheck, name) { \
    const Buffer<float> results(32); \
    name<<<1, 32>>>(results); \
    print("results", results.read()); \
  } \
  __device__ void name##_body(half* staged, float* sums, float* results)

ONE_WARP(load_after_writes) {
  FactorA a;
  load_matrix_sync(a, staged, 16);  // load_after_writes: race
  results[threadIdx.x] = a.x[0] + a.x[7];
}

ONE_WARP(ldmatrix_after_writes) {
  unsigned word;
  LDMATRIX(word, staged + threadIdx.x * 8);  // ldmatrix_after_writes: race
  results[threadIdx.x] = word >> 16;
}

ONE_WARP(store_after_writes) {
  Sums own;
  fill_fragment(own, -1.0f - threadIdx.x);
  store_matrix_sync(sums, own, 16, mem_row_major);  // store_after_writes: race
  __syncwarp();
  results[threadIdx.x] = sums[threadIdx.x * 8];
}

ONE_WARP(read_after_a_store) {
  Sums own;
  fill_fragment(own, -1.0f - threadIdx.x);
  __syncwarp();
  store_matrix_sync(sums, own, 16, mem_row_major);
  results[threadIdx.x] = sums[threadIdx.x * 8] < 1000;  // read_after_a_store: race
}

ONE_WARP(write_after_a_load) {
  FactorA a;
  __syncwarp();
  load_matrix_sync(a, staged, 16);
  staged[threadIdx.x * 8] = -1;  // write_after_a_load: race
  results[threadIdx.x] = float(a.x[0] + a.x[7]) < 1000;
}

ONE_WARP(write_after_a_product) {
  FactorA a;
  FactorB b;
  Sums own;
  fill_fragment(b, 1);
  fill_fragment(own, 0);
  __syncwarp();
  load_matrix_sync(a, staged, 16);
  mma_sync(own, a, b, own);
  staged[threadIdx.x * 8] = -1;  // write_after_a_product: race
  results[threadIdx.x] = own.x[0] + own.x[7];
}

ONE_WARP(write_after_ldmatrix) {
  unsigned word;
  __syncwarp();
  LDMATRIX(word, staged + threadIdx.x * 8);
  staged[threadIdx.x ^ 9] = -1;  // write_after_ldmatrix: race
  results[threadIdx.x] = word != 0;
}
#endif
