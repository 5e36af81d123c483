#pragma once

#include <algorithm>
#include <vector>

#include "check.cuh"

// Sums each row of a row-major matrix on the device. Both sizes are at least 1.
void row_sums(int* sums, const int* matrix, int rows, int columns);

// Runs it on a matrix of ones, where every sum is known, and counts the rows that differ.
inline int count_wrong_rows(int rows, int columns) {
  const std::vector<int> ones(static_cast<size_t>(rows) * columns, 1);
  int* matrix = nullptr;
  int* sums = nullptr;
  CHECK(cudaMalloc(&matrix, ones.size() * sizeof(int)));
  CHECK(cudaMalloc(&sums, rows * sizeof(int)));
  CHECK(cudaMemcpy(matrix, ones.data(), ones.size() * sizeof(int), cudaMemcpyHostToDevice));
  row_sums(sums, matrix, rows, columns);
  std::vector<int> result(rows);
  CHECK(cudaMemcpy(result.data(), sums, rows * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(matrix));
  CHECK(cudaFree(sums));
  return rows - static_cast<int>(std::count(result.begin(), result.end(), columns));
}
