// Perspective warp of an RGB image, with bilinear sampling and a replicated border.

#include <cstddef>

#include "kernel.hpp"

__device__ int replicate_border(int index, int size) {
  if (index < 0) return 0;
  if (index >= size) return size - 1;
  return index;
}

__device__ float3 fetch(Image image, int x, int y) {
  const std::size_t row = replicate_border(y, image.height);
  const uchar3 pixel = image.pixels[row * image.width + replicate_border(x, image.width)];
  return make_float3(pixel.x, pixel.y, pixel.z);
}

__device__ float3 blend(float3 a, float3 b, float weight) {
  const float rest = 1.0f - weight;
  return {rest * a.x + weight * b.x, rest * a.y + weight * b.y, rest * a.z + weight * b.z};
}

__device__ float3 sample(Image image, float x, float y) {
  const int left = __float2int_rd(x);
  const int top = __float2int_rd(y);
  const int right = left + 1;
  const int bottom = top + 1;

  const float3 upper = blend(fetch(image, left, top), fetch(image, right, top), x - left);
  const float3 lower = blend(fetch(image, left, bottom), fetch(image, right, bottom), x - left);
  return blend(upper, lower, y - top);
}

__global__ void warp_bilinear(Image source, Image target, Homography h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= target.width || y >= target.height) return;

  const float u = h.m[0][0] * x + h.m[0][1] * y + h.m[0][2];
  const float v = h.m[1][0] * x + h.m[1][1] * y + h.m[1][2];
  const float w = h.m[2][0] * x + h.m[2][1] * y + h.m[2][2];
  const float3 colour = sample(source, u / w, v / w);

  const std::size_t row = y;
  target.pixels[row * target.width + x] =
      make_uchar3(__float2int_rn(colour.x), __float2int_rn(colour.y), __float2int_rn(colour.z));
}

void warp_perspective(Image source, Image target, Homography to_source) {
  warp_bilinear<<<warp_blocks(target), kWarpThreads>>>(source, target, to_source);
}
