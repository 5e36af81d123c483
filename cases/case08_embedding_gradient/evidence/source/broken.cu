#include <cstddef>

#include "kernel.hpp"

constexpr int kThreads = 32;

// Each thread owns one column of the table.
__global__ void sum_token_gradients(EmbeddingShape shape, const int* token_ids,
                                    const float* output_gradient, float* table_gradient) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y;
  if (column >= shape.columns) return;

  // Gathering, in token order, needs no atomics and gives the same sum on every run.
  float sum = 0;
  for (int token = 0; token < shape.tokens; ++token) {
    if (token_ids[token] != row) continue;
    sum += output_gradient[std::size_t(token) * shape.columns + column];
  }
  table_gradient[std::size_t(row) * shape.columns + column] = sum;
}

void embedding_gradient(EmbeddingShape shape, const int* token_ids, const float* output_gradient,
                        float* table_gradient) {
  const int column_blocks = (shape.columns + kThreads - 1) / kThreads;
  const dim3 blocks(column_blocks, shape.rows);
  sum_token_gradients<<<blocks, kThreads>>>(shape, token_ids, output_gradient, table_gradient);
}
