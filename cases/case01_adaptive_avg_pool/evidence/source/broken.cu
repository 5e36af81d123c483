// Adaptive average pooling: each output is the mean of a window of its input plane.

#include <cstdint>

#include "kernel.hpp"

// The inputs [start, end) that one output covers along one axis.
struct Window {
  int start;
  int end;
};

__device__ Window window_of(int index, int out_size, int in_size) {
  const int start = index * in_size / out_size;
  const int end = ((index + 1) * in_size + out_size - 1) / out_size;
  return {start, end};
}

template <typename T>
__global__ void adaptive_average_pool(const T* input, T* output, PlaneSize in, PlaneSize out,
                                      std::int64_t in_stride, int first_plane) {
  const int plane = first_plane + blockIdx.x;
  const T* in_plane = input + plane * in_stride;
  T* out_plane = output + plane * out.height * out.width;

  for (int row = threadIdx.y; row < out.height; row += blockDim.y) {
    const Window rows = window_of(row, out.height, in.height);

    for (int column = threadIdx.x; column < out.width; column += blockDim.x) {
      const Window columns = window_of(column, out.width, in.width);

      T sum = 0;
      for (int y = rows.start; y < rows.end; ++y) {
        for (int x = columns.start; x < columns.end; ++x) {
          sum += in_plane[y * in.width + x];
        }
      }

      const int count = (rows.end - rows.start) * (columns.end - columns.start);
      out_plane[row * out.width + column] = sum / count;
    }
  }
}

void adaptive_avg_pool(const float* input, float* output, PlaneSize in, PlaneSize out,
                       int first_plane, int planes) {
  const int in_stride = in.height * in.width;
  adaptive_average_pool<<<planes, kPoolThreads>>>(input, output, in, out, in_stride, first_plane);
}
