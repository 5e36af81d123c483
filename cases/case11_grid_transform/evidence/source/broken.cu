#include <cstddef>

#include "kernel.hpp"

constexpr int kThreads = 128;

// Half is too coarse for geometry, so it is only ever a storage format.
template <typename Storage>
struct ComputeType {
  using type = Storage;
};
template <>
struct ComputeType<__half> {
  using type = float;
};

template <typename T>
__device__ float dot(const T* row, float3 point) {
  return float(row[0]) * point.x + float(row[1]) * point.y + float(row[2]) * point.z;
}

template <typename Storage>
__global__ void project_voxels(VoxelGrid grid, Cameras<Storage> cameras, float2* pixels) {
  using Compute = typename ComputeType<Storage>::type;

  // Every thread needs every matrix. The poses take in the voxel size on their way.
  extern __shared__ float4 staged[];
  Compute* poses = reinterpret_cast<Compute*>(staged);
  Compute* intrinsics = poses + cameras.count * 16;
  for (int i = threadIdx.x; i < cameras.count * 16; i += blockDim.x) {
    const float scale = i % 4 < 3 ? grid.voxel_size : 1.0f;
    poses[i] = float(cameras.poses[i]) * scale;
  }
  for (int i = threadIdx.x; i < cameras.count * 9; i += blockDim.x) {
    intrinsics[i] = cameras.intrinsics[i];
  }
  __syncthreads();

  const int voxel = blockIdx.x * blockDim.x + threadIdx.x;
  if (voxel >= grid.count) return;
  const int3 index = grid.voxels[voxel];
  const float3 point = make_float3(index.x, index.y, index.z);
  for (int camera = 0; camera < cameras.count; ++camera) {
    const Compute* pose = poses + camera * 16;
    const Compute* lens = intrinsics + camera * 9;
    const float3 seen =
        make_float3(dot(pose, point) + float(pose[3]), dot(pose + 4, point) + float(pose[7]),
                    dot(pose + 8, point) + float(pose[11]));
    const float depth = dot(lens + 6, seen);
    pixels[std::size_t(camera) * grid.count + voxel] =
        make_float2(dot(lens, seen) / depth, dot(lens + 3, seen) / depth);
  }
}

template <typename Storage>
void launch(VoxelGrid grid, Cameras<Storage> cameras, float2* pixels) {
  const int blocks = (grid.count + kThreads - 1) / kThreads;
  const std::size_t shared_bytes = cameras.count * (16 + 9) * sizeof(Storage);
  project_voxels<<<blocks, kThreads, shared_bytes>>>(grid, cameras, pixels);
}

void project_grid(VoxelGrid grid, Cameras<float> cameras, float2* pixels) {
  launch(grid, cameras, pixels);
}

void project_grid(VoxelGrid grid, Cameras<__half> cameras, float2* pixels) {
  launch(grid, cameras, pixels);
}
