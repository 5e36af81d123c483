#include "decoder.hpp"
#include "harness/delay.cuh"

// The top half appears at once, and the bottom half after the delay.
__global__ void decode(const std::uint8_t* source, std::uint8_t* frame, int pixels,
                       int milliseconds) {
  const int half = pixels / 2;
  for (int i = threadIdx.x; i < half; i += blockDim.x) frame[i] = source[i];
  harness::delay(milliseconds);
  for (int i = half + threadIdx.x; i < pixels; i += blockDim.x) frame[i] = source[i];
}

void decode_frame(const std::uint8_t* source, std::uint8_t* frame, int pixels, int milliseconds,
                  cudaStream_t stream) {
  decode<<<1, 128, 0, stream>>>(source, frame, pixels, milliseconds);
}
