#include <cuda_runtime.h>

#include "kernel.hpp"

constexpr int kThreads = 256;

__global__ void append(const int* top, int top_size, const int* bottom, int* result, int size) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < size) result[i] = i < top_size ? top[i] : bottom[i - top_size];
}

// Work queued on `waiter` from now on starts after the work queued on `source` so far.
void join(cudaStream_t waiter, cudaStream_t source) {
  cudaEvent_t reached;
  cudaEventCreateWithFlags(&reached, cudaEventDisableTiming);
  cudaEventRecord(reached, source);
  cudaStreamWaitEvent(waiter, reached);
  cudaEventDestroy(reached);
}

Column concatenate(Column top, Column bottom, cudaStream_t stream) {
  Column result{nullptr, top.size + bottom.size, stream};
  cudaMallocAsync(&result.values, result.size * sizeof(int), stream);

  join(stream, top.stream);
  join(stream, bottom.stream);
  const int blocks = (result.size + kThreads - 1) / kThreads;
  append<<<blocks, kThreads, 0, stream>>>(top.values, top.size, bottom.values, result.values,
                                          result.size);

  cudaFreeAsync(top.values, top.stream);
  cudaFreeAsync(bottom.values, bottom.stream);
  return result;
}
