#pragma once

#include <cuda_fp16.h>
#include <vector_types.h>

inline constexpr int kMaxCameras = 400;

// Row-major matrices, one after another, in device memory.
template <typename Storage>
struct Cameras {
  const Storage* poses;       // 4 x 4 each: from the world to the camera.
  const Storage* intrinsics;  // 3 x 3 each: from the camera to the image.
  int count;                  // From 1 to kMaxCameras.
};

// Voxel (i, j, k) lies at voxel_size * (i, j, k) in the world.
struct VoxelGrid {
  const int3* voxels;
  int count;  // From 1 to 100 million.
  float voxel_size;
};

// Sets pixels[camera * grid.count + voxel] to where that camera sees that voxel. Whatever type the
// matrices are stored in, the result is as accurate as float arithmetic on their values.
void project_grid(VoxelGrid grid, Cameras<float> cameras, float2* pixels);
void project_grid(VoxelGrid grid, Cameras<__half> cameras, float2* pixels);
