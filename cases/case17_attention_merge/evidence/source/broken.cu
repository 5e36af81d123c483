#include <cmath>

#include "kernel.hpp"

constexpr int kWarps = 8;
constexpr int kLongContext = 128;

// `group` warps share a query, each taking every group-th key. One lane a component.
__global__ void attention(const float* scores, const float* values, float* output, int queries,
                          int keys, int group) {
  __shared__ float weights[kWarps];  // Each warp's peak score, then its weight in the output.
  __shared__ float sums[kWarps];
  __shared__ float parts[kWarps][kHeadSize];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int query = (blockIdx.x * kWarps + warp) / group;
  const bool leader = warp % group == 0;
  const float* row = scores + size_t(min(query, queries - 1)) * keys;

  float peak = -INFINITY;
  for (int key = warp % group; key < keys; key += group) peak = fmaxf(peak, row[key]);
  float sum = 0.0f;
  float part = 0.0f;
  for (int key = warp % group; key < keys; key += group) {
    const float share = expf(row[key] - peak);
    sum += share;
    part += share * values[size_t(key) * kHeadSize + lane];
  }
  if (lane == 0) {
    weights[warp] = peak;
    sums[warp] = sum;
  }
  __syncthreads();

  if (leader) {
    float top = -INFINITY;
    for (int i = warp; i < warp + group; ++i) top = fmaxf(top, weights[i]);
    const float scale = expf(weights[warp + lane % group] - top);
    if (lane < group) sums[warp + lane] *= scale;
    __syncthreads();
    float total = 0.0f;
    for (int i = warp; i < warp + group; ++i) total += sums[i];
    if (lane < group) weights[warp + lane] = scale / total;
  }
  __syncthreads();

  parts[warp][lane] = part * weights[warp];
  __syncthreads();

  if (leader && query < queries) {
    float merged = 0.0f;
    for (int i = warp; i < warp + group; ++i) merged += parts[i][lane];
    output[size_t(query) * kHeadSize + lane] = merged;
  }
}

void attend(const float* scores, const float* values, float* output, int queries, int keys) {
  const int group = keys >= kLongContext ? 4 : 1;
  const int block_queries = kWarps / group;
  const int blocks = (queries + block_queries - 1) / block_queries;
  attention<<<blocks, dim3(kHeadSize, kWarps)>>>(scores, values, output, queries, keys, group);
}
