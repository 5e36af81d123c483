#include "kernel.hpp"

constexpr int kThreads = 128;
constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// The label rises by one wherever a list begins, except at the first. Several can begin at one
// position, hence the atomic.
__global__ void mark_starts(Lists lists, int* labels) {
  const int segment = blockIdx.x * kThreads + threadIdx.x;
  if (segment == 0 || segment >= lists.segments) return;
  const int position = lists.offsets[segment] - lists.offsets[0];
  atomicAdd(&labels[position], 1);
}

// An inclusive prefix sum, in place. Columns are short, so one warp does it.
__global__ void sum_marks(int* labels, int elements) {
  const int lane = threadIdx.x;
  int carry = 0;
  for (int first = 0; first < elements; first += kWarp) {
    const int i = first + lane;
    int sum = i < elements ? labels[i] : 0;
    for (int distance = 1; distance < kWarp; distance *= 2) {
      const int below = __shfl_up_sync(kAllLanes, sum, distance);
      if (lane >= distance) sum += below;
    }
    if (i < elements) labels[i] = carry + sum;
    carry += __shfl_sync(kAllLanes, sum, kWarp - 1);
  }
}

void label_segments(Lists lists, int* labels) {
  cudaMemsetAsync(labels, 0, lists.elements * sizeof(int));
  mark_starts<<<(lists.segments + kThreads - 1) / kThreads, kThreads>>>(lists, labels);
  sum_marks<<<1, kWarp>>>(labels, lists.elements);
}
