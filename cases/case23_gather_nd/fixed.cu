#include "kernel.hpp"

constexpr int kThreads = 256;

// A kernel's arguments are copied at the launch or the capture, so a graph keeps these values.
struct Strides {
  int of_axis[kMaxRank];
};

// One thread for each element of the output.
__global__ void copy_slices(const float* data, const int* indices, Strides strides, int depth,
                            int slice_size, int total, float* output) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= total) return;
  const int* coordinates = indices + i / slice_size * depth;
  int source = i % slice_size;
  for (int axis = depth - 1; axis >= 0; --axis) source += coordinates[axis] * strides.of_axis[axis];
  output[i] = data[source];
}

// The number of elements that one step along `axis` passes over.
static int stride_of(const Gather& gather, int axis) {
  int stride = 1;
  for (int inner = axis + 1; inner < gather.rank; ++inner) stride *= gather.shape[inner];
  return stride;
}

void gather_nd(const Gather& gather, HostPool&, cudaStream_t stream) {
  Strides strides;
  int axis = 0;
  for (int& stride : strides.of_axis) stride = stride_of(gather, axis++);

  const int slice_size = stride_of(gather, gather.depth - 1);
  const int total = gather.count * slice_size;
  copy_slices<<<(total + kThreads - 1) / kThreads, kThreads, 0, stream>>>(
      gather.data, gather.indices, strides, gather.depth, slice_size, total, gather.output);
}
