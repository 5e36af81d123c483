#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// Device memory. Each image is row-major, height x width, and each side is from 1 to 16,384.
struct FlowBuffers {
  const std::uint8_t* previous;
  const std::uint8_t* next;
  float* scratch;  // Room for two images.
  float* flow;     // Two values a pixel: x, then y.
};

// Queues the flow from one frame to the next on `stream`, like any other operation on that stream.
// The flow is -change * gradient / (|gradient|^2 + 0.01), on brightness from 0 to 1.
void optical_flow(FlowBuffers buffers, int width, int height, cudaStream_t stream);
