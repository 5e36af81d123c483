#pragma once

#include <cuda_runtime_api.h>

// A column of a table: 1 to 2^30 values, in memory from cudaMallocAsync. Its values are ready
// once the work queued so far on `stream` is done.
struct Column {
  int* values;
  int size;
  cudaStream_t stream;
};

// Queues a new column on `stream`: the values of `top`, then those of `bottom`. Takes over both
// inputs and frees them, leaving nothing for a later call to do. The caller frees the result, and
// goes on using all three streams, which need not differ.
Column concatenate(Column top, Column bottom, cudaStream_t stream);
