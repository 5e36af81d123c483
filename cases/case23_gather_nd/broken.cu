#include "kernel.hpp"

constexpr int kThreads = 256;

// One thread for each element of the output.
__global__ void copy_slices(const float* data, const int* indices, const int* strides, int depth,
                            int slice_size, int total, float* output) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= total) return;
  const int* coordinates = indices + i / slice_size * depth;
  int source = i % slice_size;
  for (int axis = depth - 1; axis >= 0; --axis) source += coordinates[axis] * strides[axis];
  output[i] = data[source];
}

// The number of elements that one step along `axis` passes over.
static int stride_of(const Gather& gather, int axis) {
  int stride = 1;
  for (int inner = axis + 1; inner < gather.rank; ++inner) stride *= gather.shape[inner];
  return stride;
}

void gather_nd(const Gather& gather, HostPool& pool, cudaStream_t stream) {
  int* strides = gather.scratch;
  const HostPool::Table table = pool.take();
  for (int axis = 0; axis < gather.depth; ++axis) table[axis] = stride_of(gather, axis);
  cudaMemcpyAsync(strides, table.get(), gather.depth * sizeof(int), cudaMemcpyHostToDevice, stream);

  const int slice_size = stride_of(gather, gather.depth - 1);
  const int total = gather.count * slice_size;
  copy_slices<<<(total + kThreads - 1) / kThreads, kThreads, 0, stream>>>(
      gather.data, gather.indices, strides, gather.depth, slice_size, total, gather.output);
}
