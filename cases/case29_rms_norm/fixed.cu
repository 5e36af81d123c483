#include "block.cuh"
#include "kernel.hpp"

constexpr int kThreads = 256;

// One block a row. The sums stay on the chip between the two passes.
template <Weights kWeights>
__global__ void add_and_normalize(Layer layer) {
  extern __shared__ float staged[];
  float* partials = staged;
  float* sums = staged + kWarpSize;
  const int first = blockIdx.x * layer.width;

  float squares = 0.0f;
  for (int column = threadIdx.x; column < layer.width; column += kThreads) {
    const float sum = layer.input[first + column] + layer.residual[first + column];
    layer.residual[first + column] = sum;
    sums[column] = sum;
    squares += sum * sum;
  }
  const float scale = rsqrtf(block_sum(squares, partials) / layer.width + kEpsilon);

  for (int column = threadIdx.x; column < layer.width; column += kThreads) {
    const float weight = layer.weights[column] + (kWeights == Weights::kFromOne ? 1.0f : 0.0f);
    layer.output[first + column] = sums[column] * scale * weight;
  }
}

template <Weights kWeights>
cudaError_t launch(Layer layer) {
  const int bytes = (kWarpSize + layer.width) * sizeof(float);
  // A launch gets more than 48 KiB only if its kernel has been allowed that much.
  const cudaError_t status = cudaFuncSetAttribute(
      add_and_normalize<kWeights>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  if (status != cudaSuccess) return status;
  add_and_normalize<kWeights><<<layer.rows, kThreads, bytes>>>(layer);
  return cudaGetLastError();
}

cudaError_t add_rms_norm(Layer layer, Weights weights) {
  if (weights == Weights::kPlain) return launch<Weights::kPlain>(layer);
  return launch<Weights::kFromOne>(layer);
}
