#include <cstddef>

#include "kernel.hpp"

constexpr int kThreads = 128;

// One thread for each id.
__global__ void add_products(Table table, Batch batch, const float* output_gradient,
                             float* gradient) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  if (sample >= batch.samples) return;
  const int bag = batch.bag_of[sample];
  const float* row = table.rows + std::size_t(batch.ids[sample]) * table.columns;
  const float* bag_gradient = output_gradient + bag * table.columns;
  float product = 0;
  for (int column = 0; column < table.columns; ++column) {
    product += row[column] * bag_gradient[column];
  }
  atomicAdd(&gradient[sample - batch.offsets[bag]], product);
}

// One thread for each position.
__global__ void update_weights(const float* gradient, float* velocity, float* weights) {
  const int position = threadIdx.x;
  velocity[position] = kMomentum * velocity[position] + gradient[position];
  weights[position] -= kLearningRate * velocity[position];
}

void weight_gradient(Table table, Batch batch, const float* output_gradient, float* gradient) {
  cudaMemsetAsync(gradient, 0, kPositions * sizeof(float));
  const int blocks = (batch.samples + kThreads - 1) / kThreads;
  add_products<<<blocks, kThreads>>>(table, batch, output_gradient, gradient);
}

cudaError_t optimiser_step(const float* gradient, float* velocity, float* weights) {
  update_weights<<<1, kPositions>>>(gradient, velocity, weights);
  return cudaGetLastError();
}
