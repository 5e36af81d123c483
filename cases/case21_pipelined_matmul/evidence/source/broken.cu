#include <cuda_pipeline_primitives.h>

#include "kernel.hpp"

constexpr int kTile = 32;
constexpr int kStages = 3;
constexpr int kWarps = 8;
constexpr int kThreads = kWarps * 32;
constexpr int kRowsAThread = kTile / kWarps;

struct alignas(16) Tile {
  float cells[kTile][kTile];
};

// Global memory is read and written in quads: four floats for each thread make a tile.
__device__ int quad_row() { return threadIdx.x / (kTile / 4); }
__device__ int quad_column() { return threadIdx.x % (kTile / 4) * 4; }

// Fetches the tile whose corner is (top, left). What lies outside the matrix counts as zero.
__device__ void fetch(Tile& tile, const float* matrix, int rows, int columns, int top, int left) {
  const int row = top + quad_row();
  const int column = left + quad_column();
  const bool inside = row < rows && column < columns;
  const float* source = inside ? matrix + row * columns + column : matrix;
  __pipeline_memcpy_async(&tile.cells[quad_row()][quad_column()], source, 16, inside ? 0 : 16);
}

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ Tile a_tiles[kStages];
  __shared__ Tile b_tiles[kStages];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;

  const auto prefetch = [&](int step) {
    const int stage = step % kStages;
    fetch(a_tiles[stage], a, m, k, top, step * kTile);
    fetch(b_tiles[stage], b, k, n, step * kTile, left);
    __pipeline_commit();
  };
  for (int step = 0; step < kStages - 1; ++step) prefetch(step);

  float sums[kRowsAThread] = {};
  const int steps = (k + kTile - 1) / kTile;
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    prefetch(step + kStages - 1);
    const int stage = step % kStages;
    for (int i = 0; i < kTile; ++i) {
      const float factor = b_tiles[stage].cells[i][lane];
      for (int row = 0; row < kRowsAThread; ++row) {
        sums[row] += a_tiles[stage].cells[warp + row * kWarps][i] * factor;
      }
    }
  }

  // A thread's sums lie in one column, so they pass through shared memory to become quads.
  __syncthreads();
  Tile& result = a_tiles[0];
  for (int row = 0; row < kRowsAThread; ++row) result.cells[warp + row * kWarps][lane] = sums[row];
  __syncthreads();
  const int row = top + quad_row();
  const int column = left + quad_column();
  if (row < m && column < n) {
    const float4 quad = *reinterpret_cast<float4*>(&result.cells[quad_row()][quad_column()]);
    *reinterpret_cast<float4*>(c + row * n + column) = quad;
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply<<<blocks, kThreads>>>(a, b, c, m, n, k);
}
