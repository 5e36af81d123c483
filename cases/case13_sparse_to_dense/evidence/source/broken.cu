#include <cstddef>

#include "kernel.hpp"

constexpr int kThreads = 128;

// The last row that begins at or before the entry.
__device__ int row_of(CsrMatrix matrix, int entry) {
  int first = 0;
  for (int count = matrix.rows; count > 1;) {
    const int half = count / 2;
    if (matrix.row_offsets[first + half] <= entry) first += half;
    count -= half;
  }
  return first;
}

// One thread for each entry, so that a long row costs no more than many short ones.
__global__ void scatter_entries(CsrMatrix matrix, int* dense) {
  const int entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry >= matrix.entries) return;

  const int row = row_of(matrix, entry);
  int* cell = dense + std::size_t(row) * matrix.columns + matrix.column_indices[entry];
  *cell += matrix.values[entry];
}

void sparse_to_dense(CsrMatrix matrix, int* dense) {
  cudaMemsetAsync(dense, 0, std::size_t(matrix.rows) * matrix.columns * sizeof(int));
  if (matrix.entries == 0) return;
  const int blocks = (matrix.entries + kThreads - 1) / kThreads;
  scatter_entries<<<blocks, kThreads>>>(matrix, dense);
}
