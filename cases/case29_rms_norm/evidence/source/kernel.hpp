#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

inline constexpr float kEpsilon = 1e-6F;

// Some models store each weight as it is, and others as its difference from 1.
enum class Weights : std::uint8_t { kPlain, kFromOne };

// Device memory. There are from 1 to 100,000 rows and from 1 to 16,384 columns, with at most 2^26
// elements in a matrix.
struct Layer {
  int rows;
  int width;
  const float* input;    // [row][column]
  const float* weights;  // [column]
  float* residual;       // [row][column]
  float* output;         // [row][column]
};

// Adds the input to the residual, in place. Each row x of that sum then gives a row of the output:
// x * weight / sqrt(mean(x^2) + kEpsilon). Queues the work, and returns the status of doing so. One
// process may serve several models, on a GPU of compute capability 8.0 or later.
cudaError_t add_rms_norm(Layer layer, Weights weights);
