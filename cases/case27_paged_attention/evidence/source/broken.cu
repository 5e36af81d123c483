#include <cmath>
#include <cstddef>

#include "kernel.hpp"
#include "warp.cuh"

static_assert(kHeadSize == kWarpSize, "each lane owns one element of the output");

__device__ const float* page_of(const float* pages, const int* table, int token) {
  return pages + std::size_t(table[token / kPageSize]) * kPageFloats;
}

__device__ float score(const float* query, const float* key) {
  float sum = 0.0f;
  for (int i = 0; i < kHeadSize; ++i) sum += query[i] * key[i];
  return sum;
}

// One warp a request.
__global__ void attend(PagedCache cache, Batch batch, float* output) {
  __shared__ __align__(16) float weights[kMaxContext];
  const int lane = threadIdx.x;
  const float* query = batch.queries + blockIdx.x * kHeadSize;
  const int* table = batch.page_tables + blockIdx.x * batch.table_width;
  const int length = batch.lengths[blockIdx.x];
  const int slots = (length + kPageSize - 1) / kPageSize * kPageSize;

  float peak = -INFINITY;
  for (int token = lane; token < slots; token += kWarpSize) {
    const float* key = page_of(cache.keys, table, token) + token % kPageSize * kHeadSize;
    weights[token] = token < length ? score(query, key) : -INFINITY;
    peak = fmaxf(peak, weights[token]);
  }
  peak = warp_max(peak);

  float total = 0.0f;
  for (int token = lane; token < slots; token += kWarpSize) {
    weights[token] = expf(weights[token] - peak);
    total += weights[token];
  }
  total = warp_sum(total);
  __syncwarp();

  // A page holds each element's values side by side, so one load brings four tokens.
  float sum = 0.0f;
  for (int token = 0; token < slots; token += 4) {
    const float* values = page_of(cache.values, table, token) + lane * kPageSize;
    const float4 weight = *reinterpret_cast<const float4*>(weights + token);
    const float4 value = *reinterpret_cast<const float4*>(values + token % kPageSize);
    sum += weight.x * value.x + weight.y * value.y + weight.z * value.z + weight.w * value.w;
  }
  output[blockIdx.x * kHeadSize + lane] = sum / total;
}

void paged_attention(PagedCache cache, Batch batch, float* output) {
  attend<<<batch.requests, kWarpSize>>>(cache, batch, output);
}
