// Three kernels in a row, each with a check after its launch.
#include "check.cuh"

constexpr int width = 256;

struct Layer {
  float gain = 2.0f;
  const float* bias = nullptr;  // a layer may have none
};

__global__ void scale(float* values, float gain) { values[threadIdx.x] *= gain; }

__global__ void add_bias(float* values, const float* bias) {
  values[threadIdx.x] += bias[threadIdx.x];
}

__global__ void relu(float* values) { values[threadIdx.x] = fmaxf(values[threadIdx.x], 0.0f); }

int main() {
  const Layer layer;
  float* values = nullptr;
  CHECK(cudaMalloc(&values, width * sizeof(float)));
  CHECK(cudaMemset(values, 0, width * sizeof(float)));

  scale<<<1, width>>>(values, layer.gain);
  CHECK(cudaGetLastError());
  add_bias<<<1, width>>>(values, layer.bias);
  CHECK(cudaGetLastError());
  relu<<<1, width>>>(values);
  CHECK(cudaGetLastError());

  float result[width];
  CHECK(cudaMemcpy(result, values, sizeof result, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(values));
}
