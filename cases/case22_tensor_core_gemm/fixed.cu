#include <mma.h>

#include "kernel.hpp"

namespace wmma = nvcuda::wmma;

constexpr int kTile = 16;
constexpr int kWarps = 4;

template <typename Use, typename Element, typename Layout = void>
using Fragment = wmma::fragment<Use, kTile, kTile, kTile, Element, Layout>;

// One warp makes one tile of c, and a block's tiles lie one below another.
__global__ void multiply_tiles(const __half* a, const __half* b, float* c, int m, int n, int k,
                               float alpha, float beta) {
  const int lda = k;  // A row of a has k elements.
  const int ldb = k;
  const int ldc = n;
  const int tile_row = blockIdx.x * kWarps + threadIdx.y;
  const int tile_column = blockIdx.y;

  Fragment<wmma::matrix_a, __half, wmma::row_major> a_tile;
  Fragment<wmma::matrix_b, __half, wmma::col_major> b_tile;
  Fragment<wmma::accumulator, float> sums;
  wmma::fill_fragment(sums, 0.0f);

  for (int depth = 0; depth < k; depth += kTile) {
    const int a_row = tile_row * kTile;
    const int a_column = depth;
    const int b_row = tile_column * kTile;
    const int b_column = depth;
    // In memory, b is n rows of k elements.
    if (a_row < m && a_column < k && b_row < n && b_column < k) {
      const __half* a_corner = a + a_row * lda + a_column;
      const __half* b_corner = b + b_row * ldb + b_column;
      wmma::load_matrix_sync(a_tile, a_corner, lda);
      wmma::load_matrix_sync(b_tile, b_corner, ldb);
      wmma::mma_sync(sums, a_tile, b_tile, sums);
    }
  }

  if (tile_row * kTile >= m) return;
  float* c_corner = c + tile_row * kTile * ldc + tile_column * kTile;
  Fragment<wmma::accumulator, float> c_tile;
  wmma::load_matrix_sync(c_tile, c_corner, ldc, wmma::mem_row_major);
  for (int i = 0; i < c_tile.num_elements; ++i) {
    c_tile.x[i] = alpha * sums.x[i] + beta * c_tile.x[i];
  }
  wmma::store_matrix_sync(c_corner, c_tile, ldc, wmma::mem_row_major);
}

void gemm(const __half* a, const __half* b, float* c, int m, int n, int k, float alpha,
          float beta) {
  const dim3 blocks((m / kTile + kWarps - 1) / kWarps, n / kTile);
  multiply_tiles<<<blocks, dim3(32, kWarps)>>>(a, b, c, m, n, k, alpha, beta);
}
