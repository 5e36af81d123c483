// Looks up a row of a table for each token. The ids and their weights share one upload.
#include <cassert>
#include <cstring>
#include <numeric>
#include <vector>

#include "check.cuh"

constexpr int words = 1000;
constexpr int width = 64;

__global__ void embed(float* out, const float* table, const int* ids, const float* weights,
                      int tokens) {
  const int token = blockIdx.x * blockDim.x + threadIdx.x;
  if (token >= tokens) return;
  const long id = ids[token];
  assert(0 <= id && id < words);
  for (int column = 0; column < width; ++column) {
    const float value = table[id * width + column];
    out[token * width + column] = value * weights[token];
  }
}

int main() {
  const int prompt = 37;
  const int tokens = prompt + 3;
  std::vector<int> staging(2 * tokens);
  std::iota(staging.begin(), staging.begin() + tokens, 100);
  const std::vector<float> weights(tokens, 1.0f);
  const int weights_at = prompt;
  std::memcpy(&staging[weights_at], weights.data(), tokens * sizeof(float));

  int* batch = nullptr;
  float* table = nullptr;
  float* out = nullptr;
  CHECK(cudaMalloc(&batch, staging.size() * sizeof(int)));
  CHECK(cudaMalloc(&table, words * width * sizeof(float)));
  CHECK(cudaMalloc(&out, tokens * width * sizeof(float)));
  CHECK(cudaMemset(table, 0, words * width * sizeof(float)));
  CHECK(cudaMemcpy(batch, staging.data(), staging.size() * sizeof(int), cudaMemcpyHostToDevice));

  embed<<<2, 32>>>(out, table, batch, reinterpret_cast<float*>(batch + weights_at), tokens);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(batch));
  CHECK(cudaFree(table));
  CHECK(cudaFree(out));
}
