#include "row_sums.cuh"

__global__ void sum_rows(int* sums, const int* matrix, int rows, int columns) {
  const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int* values = matrix + row * columns;
  int sum = 0;
  for (int column = 0; column < columns; column += 2) {
    sum += values[column];
    if (column + 1 < columns) sum += values[column + 1];
  }
  sums[row] = sum;
}

void row_sums(int* sums, const int* matrix, int rows, int columns) {
  sum_rows<<<(rows - 1) / 128 + 1, 128>>>(sums, matrix, rows, columns);
  CHECK(cudaGetLastError());
}
