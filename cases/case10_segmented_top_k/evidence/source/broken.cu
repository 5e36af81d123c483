#include "kernel.hpp"

constexpr int kThreads = 128;

// The last segment that begins at or before the element.
__device__ int segment_of(Segments input, int element) {
  int low = 0;
  int high = input.segments;
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    if (input.offsets[middle] <= element) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// How many values each segment keeps.
__global__ void measure_segments(Segments input, int k, int* sizes) {
  const int element = blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= input.count) return;
  const int segment = segment_of(input, element);
  const int begin = input.offsets[segment];
  if (element == begin) sizes[segment] = min(k, input.offsets[segment + 1] - begin);
}

// Segments are few, so one thread does the prefix sum.
__global__ void sum_sizes(const int* sizes, int segments, int* offsets) {
  int total = 0;
  for (int segment = 0; segment < segments; ++segment) {
    offsets[segment] = total;
    total += sizes[segment];
  }
  offsets[segments] = total;
}

// An element's rank is the number of values in its segment that come before it; ties keep order.
__global__ void place_values(Segments input, int k, const int* top_offsets, int* top_values) {
  const int element = blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= input.count) return;
  const int segment = segment_of(input, element);
  const int value = input.values[element];
  int rank = 0;
  for (int other = input.offsets[segment]; other < input.offsets[segment + 1]; ++other) {
    rank += input.values[other] > value || (input.values[other] == value && other < element);
  }
  if (rank < k) top_values[top_offsets[segment] + rank] = value;
}

static void reserve(Workspace& workspace, int segments) {
  if (segments <= workspace.capacity) return;
  cudaFree(workspace.sizes);
  cudaMalloc(&workspace.sizes, segments * sizeof(int));
  workspace.capacity = segments;
}

void segmented_top_k(Segments input, int k, Workspace& workspace, int* top_values,
                     int* top_offsets) {
  reserve(workspace, input.segments);
  const int blocks = (input.count + kThreads - 1) / kThreads;
  measure_segments<<<blocks, kThreads>>>(input, k, workspace.sizes);
  sum_sizes<<<1, 1>>>(workspace.sizes, input.segments, top_offsets);
  place_values<<<blocks, kThreads>>>(input, k, top_offsets, top_values);
}
