#include "harness/delay.cuh"
#include "model.hpp"

__global__ void model_layers(int milliseconds) { harness::delay(milliseconds); }

void run_model(int milliseconds, cudaStream_t stream) {
  model_layers<<<1, 1, 0, stream>>>(milliseconds);
}
