#include <array>
#include <string>
#include <type_traits>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using GridTransform = harness::DeviceTest;

constexpr float kVoxelSize = 0.013F;

// `count` copies of a matrix, each element moved by up to `spread`.
template <typename Storage>
std::vector<Storage> matrices_near(const std::vector<float>& matrix, int count, float spread) {
  harness::Random random(matrix.size());
  std::vector<Storage> values;
  for (int i = 0; i < count; ++i) {
    for (const float element : matrix)
      values.push_back(Storage(element + random.between(-spread, spread)));
  }
  return values;
}

// The first three rows of a matrix, times a vector.
template <typename Storage, std::size_t Size>
std::array<double, 3> times(const Storage* matrix, const std::array<double, Size>& vector) {
  std::array<double, 3> product{};
  for (std::size_t i = 0; i < 3 * Size; ++i)
    product[i / Size] += float(matrix[i]) * vector[i % Size];
  return product;
}

template <typename Storage>
void expect_projection(int cameras, int voxels) {
  const std::string input =
      harness::text(cameras, std::is_same_v<Storage, float> ? " float" : " half", " cameras, ",
                    voxels, " voxels");
  const auto poses =
      matrices_near<Storage>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 4, 0, 0, 0, 1}, cameras, 0.2F);
  const auto intrinsics =
      matrices_near<Storage>({500, 0, 320, 0, 500, 240, 0, 0, 1}, cameras, 0.05F);
  harness::Random random(1);
  std::vector<int3> indices(voxels);
  for (int3& index : indices)
    index = {random.between(-99, 99), random.between(-99, 99), random.between(-99, 99)};

  std::vector<float> expected;
  for (int camera = 0; camera < cameras; ++camera) {
    for (const int3 index : indices) {
      const double size = kVoxelSize;
      const std::array<double, 4> world{index.x * size, index.y * size, index.z * size, 1};
      const auto image = times(&intrinsics[camera * 9], times(&poses[camera * 16], world));
      expected.push_back(static_cast<float>(image[0] / image[2]));
      expected.push_back(static_cast<float>(image[1] / image[2]));
    }
  }

  const harness::DeviceBuffer device_poses(poses);
  const harness::DeviceBuffer device_intrinsics(intrinsics);
  const harness::DeviceBuffer device_indices(indices);
  const auto pixels = harness::DeviceBuffer<float>::poisoned(expected.size());
  project_grid({device_indices.data(), voxels, kVoxelSize},
               Cameras<Storage>{device_poses.data(), device_intrinsics.data(), cameras},
               reinterpret_cast<float2*>(pixels.data()));
  harness::finish("projecting with " + input);

  const auto describe = [&](std::size_t i) {
    return harness::text("camera ", i / 2 / voxels, ", voxel ", i / 2 % voxels,
                         i % 2 == 0 ? ", x" : ", y");
  };
  harness::expect_matches(input, pixels.download(), expected, describe, {2e-3, 0});
}

TEST_F(GridTransform, FloatCameras) {
  expect_projection<float>(kMaxCameras, 5);
  expect_projection<float>(3, 300);
}

TEST_F(GridTransform, HalfCameras) {
  expect_projection<__half>(kMaxCameras, 5);
  expect_projection<__half>(3, 300);
}

}  // namespace
