#include "kernel.hpp"

constexpr int kElementBytes = sizeof(__half);

// One block for each vector of `inputs`.
__global__ void save_inputs(Shape shape, const __half* qkv, __half* inputs) {
  const int vector = blockIdx.x;
  const int slices = 3 * shape.heads;
  const int position = vector % shape.sequence;
  const int slice = vector / shape.sequence % slices;
  const int sample = vector / shape.sequence / slices;
  const int source = (sample * shape.sequence + position) * slices + slice;
  const __half element = qkv[source * kHeadSize + threadIdx.x];
  inputs[vector * kHeadSize + threadIdx.x] = element;
}

__device__ float dot(const __half* query, const __half* key) {
  float sum = 0;
  for (int i = 0; i < kHeadSize; ++i) sum += __half2float(query[i]) * __half2float(key[i]);
  return sum;
}

// One block for each row: one head of one token. Slot s is the token at s - window from it.
__global__ void attend_rows(Shape shape, const __half* qkv, __half* weights, __half* output) {
  __shared__ float shares[2 * kMaxWindow + 1];
  const int row = blockIdx.x;
  const int token = row / shape.heads;
  const int position = token % shape.sequence;
  const int part = shape.heads * kHeadSize;
  const __half* query = qkv + token * 3 * part + row % shape.heads * kHeadSize;
  const auto key_of = [&](int slot) { return query + ((slot - shape.window) * 3 + 1) * part; };

  const int slots = 2 * shape.window + 1;
  const int first = max(shape.window - position, 0);
  const int end = min(shape.window + shape.sequence - position, slots);
  for (int slot = threadIdx.x; slot < slots; slot += kHeadSize) {
    shares[slot] = slot >= first && slot < end ? expf(dot(query, key_of(slot)) / 8) : 0;
  }
  __syncthreads();

  float total = 0;
  float sum = 0;
  for (int slot = first; slot < end; ++slot) {
    total += shares[slot];
    sum += shares[slot] * __half2float(key_of(slot)[part + threadIdx.x]);
  }
  output[row * kHeadSize + threadIdx.x] = __float2half(sum / total);
  for (int slot = threadIdx.x; slot < slots; slot += kHeadSize) {
    weights[row * slots + slot] = __float2half(shares[slot] / total);
  }
}

cudaError_t attend(Shape shape, const __half* qkv, __half* output, Arena& arena) {
  const int rows = shape.batch * shape.sequence * shape.heads;
  const std::size_t input_bytes = rows * 3 * kHeadSize * kElementBytes;
  const std::size_t weight_bytes = rows * (2 * shape.window + 1) * kElementBytes;
  void* const workspace = arena.allocate(input_bytes + weight_bytes);
  if (workspace == nullptr) return cudaErrorMemoryAllocation;

  __half* const inputs = static_cast<__half*>(workspace);
  __half* const weights = inputs + rows * 3 * kHeadSize;
  save_inputs<<<3 * rows, kHeadSize>>>(shape, qkv, inputs);
  attend_rows<<<rows, kHeadSize>>>(shape, qkv, weights, output);
  return cudaGetLastError();
}
