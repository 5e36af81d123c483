#include "kernel.hpp"

constexpr int kThreads = 256;
constexpr float kDamping = 0.01f;

__global__ void to_brightness(const std::uint8_t* frame, float* brightness, int pixels) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < pixels) brightness[i] = frame[i] / 255.0f;
}

// The motion along the gradient that explains each pixel's change of brightness.
__global__ void solve_flow(const float* previous, const float* next, float* flow, int width,
                           int height) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= width * height) return;
  const float dx = i % width + 1 < width ? previous[i + 1] - previous[i] : 0.0f;
  const float dy = i / width + 1 < height ? previous[i + width] - previous[i] : 0.0f;
  const float step = (previous[i] - next[i]) / (dx * dx + dy * dy + kDamping);
  flow[2 * i] = step * dx;
  flow[2 * i + 1] = step * dy;
}

void optical_flow(FlowBuffers buffers, int width, int height, cudaStream_t stream) {
  const int pixels = width * height;
  const int blocks = (pixels + kThreads - 1) / kThreads;
  float* previous = buffers.scratch;
  float* next = buffers.scratch + pixels;

  cudaStream_t helper;
  cudaEvent_t converted;
  cudaStreamCreateWithFlags(&helper, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&converted, cudaEventDisableTiming);

  // The two frames are independent, so they are converted side by side.
  to_brightness<<<blocks, kThreads, 0, stream>>>(buffers.previous, previous, pixels);
  to_brightness<<<blocks, kThreads, 0, helper>>>(buffers.next, next, pixels);
  cudaEventRecord(converted, helper);
  cudaStreamWaitEvent(stream, converted);

  solve_flow<<<blocks, kThreads, 0, stream>>>(previous, next, buffers.flow, width, height);

  // Both are released once their queued work is done.
  cudaEventDestroy(converted);
  cudaStreamDestroy(helper);
}
