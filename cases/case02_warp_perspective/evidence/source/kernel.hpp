#pragma once

#include <vector_types.h>

// Packed RGB pixels on the device, row after row. Each side is from 1 to 65,535 pixels.
struct Image {
  uchar3* pixels;
  int width;
  int height;
};

// Takes the target's pixel (x, y) to the point (u / w, v / w) of the source, where
// (u, v, w) = m * (x, y, 1).
struct Homography {
  float m[3][3];
};

// One thread a pixel.
inline constexpr dim3 kWarpThreads(32, 8);

inline dim3 warp_blocks(const Image& target) {
  return dim3((target.width + kWarpThreads.x - 1) / kWarpThreads.x,
              (target.height + kWarpThreads.y - 1) / kWarpThreads.y);
}

// Fills `target` with bilinear samples of `source`. The border is replicated: a point outside
// the source takes the colour of the nearest point on its edge. Any matrix is allowed. Where w is
// zero there is no such point, and any colour will do.
void warp_perspective(Image source, Image target, Homography to_source);
