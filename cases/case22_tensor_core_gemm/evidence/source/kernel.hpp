#pragma once

#include <cuda_fp16.h>

// Queues c = alpha * a x b + beta * c on the default stream, with sums in float.
//
//   a is m x k, and row-major.
//   b is k x n, and column-major.
//   c is m x n, and row-major.
//
// All three are device arrays with no gaps, at multiples of 32 bytes, and hold finite values. m, n
// and k are multiples of 16, from 16 to 16,384.
void gemm(const __half* a, const __half* b, float* c, int m, int n, int k, float alpha, float beta);
