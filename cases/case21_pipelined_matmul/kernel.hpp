#pragma once

// Queues c = a x b on the default stream, for a of m x k and b of k x n. All three are row-major
// device arrays at multiples of 16 bytes. m is from 1 to 16,384. n and k are multiples of 4, from 4
// to 16,384.
void matmul(const float* a, const float* b, float* c, int m, int n, int k);
