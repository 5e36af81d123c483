#include <cstddef>
#include <cstdint>

#include "kernel.hpp"

constexpr int kWarpSize = 32;
constexpr int kPack = sizeof(float4) / sizeof(float);

// How many floats lie before the next float4 boundary.
__device__ int elements_to_boundary(const float* pointer) {
  const int past = reinterpret_cast<std::uintptr_t>(pointer) % sizeof(float4) / sizeof(float);
  return (kPack - past) % kPack;
}

// Takes `head` elements singly, then packs of four, then what is left. Every lane gets the total.
__device__ float row_sum(const float* row, int width, int head) {
  const int lane = threadIdx.x;
  float sum = lane < head ? row[lane] : 0.0f;

  const int packs = (width - head) / kPack;
  const float4* body = reinterpret_cast<const float4*>(row + head);
  for (int i = lane; i < packs; i += kWarpSize) {
    const float4 pack = body[i];
    sum += pack.x + pack.y + pack.z + pack.w;
  }
  for (int i = head + packs * kPack + lane; i < width; i += kWarpSize) sum += row[i];

  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  }
  return sum;
}

// One warp for each row.
__global__ void backward_rows(const float* output_gradient, const float* output,
                              float* input_gradient, int width) {
  const std::size_t row_start = std::size_t(blockIdx.x) * width;
  output_gradient += row_start;
  output += row_start;
  input_gradient += row_start;

  const int head = min(elements_to_boundary(input_gradient), width);
  const float total = row_sum(output_gradient, width, head);
  for (int i = threadIdx.x; i < width; i += kWarpSize) {
    input_gradient[i] = output_gradient[i] - expf(output[i]) * total;
  }
}

void log_softmax_backward(const float* output_gradient, const float* output, float* input_gradient,
                          int rows, int width) {
  backward_rows<<<rows, kWarpSize>>>(output_gradient, output, input_gradient, width);
}
