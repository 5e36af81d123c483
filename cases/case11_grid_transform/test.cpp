#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using GridTransform = harness::DeviceTest;

constexpr float kVoxelSize = 0.013F;
constexpr harness::Tolerance kPixelTolerance{2e-3, 0};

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

// Cameras and voxels on the device, with room for their pixels. In a large grid only the last
// voxels differ, and all before them are (0,0,0).
template <typename Storage>
class Scene {
 public:
  Scene(int cameras, int voxels)
      : cameras_(cameras), voxels_(voxels), last_indices_(std::min(voxels, 2000)) {
    harness::Random random(1);
    for (int3& index : last_indices_) {
      index = {random.between(-99, 99), random.between(-99, 99), random.between(-99, 99)};
    }
    device_indices_.fill_bytes(0);
    device_indices_.upload(last_indices_, voxels - last_indices_.size());
  }

  std::string name() const {
    return text(cameras_, std::is_same_v<Storage, float> ? " float" : " half", " cameras, ",
                voxels_, " voxels");
  }

  void project() const {
    project_grid({device_indices_.data(), voxels_, kVoxelSize},
                 Cameras<Storage>{device_poses_.data(), device_intrinsics_.data(), cameras_},
                 reinterpret_cast<float2*>(pixels_.data()));
  }

  void expect_projected() const {
    project();
    harness::finish("projecting with " + name());
    std::vector<float> expected(pixels_.size());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = coordinate(i);
    harness::expect_matches(name(), pixels_.download(), expected, names(), kPixelTolerance);
  }

  void expect_sample_projected() const {
    const harness::Sample sample(name(), {}, [&] { project(); });
    const auto expected = [&](std::size_t i) { return coordinate(i); };
    harness::expect_right(sample.compare_to_end(pixels_, expected, names(), kPixelTolerance));
  }

 private:
  float coordinate(std::size_t i) const {
    const std::size_t camera = i / 2 / voxels_;
    const std::size_t voxel = i / 2 % voxels_;
    const std::size_t zeros = voxels_ - last_indices_.size();
    const int3 index = voxel < zeros ? int3{} : last_indices_[voxel - zeros];
    const double size = kVoxelSize;
    const std::array<double, 4> world{index.x * size, index.y * size, index.z * size, 1};
    const auto image = times(&intrinsics_[camera * 9], times(&poses_[camera * 16], world));
    return static_cast<float>(image[i % 2] / image[2]);
  }

  auto names() const {
    return [this](std::size_t i) {
      return text("camera ", i / 2 / voxels_, ", voxel ", i / 2 % voxels_,
                  i % 2 == 0 ? ", x" : ", y");
    };
  }

  int cameras_;
  int voxels_;
  std::vector<int3> last_indices_;
  std::vector<Storage> poses_ =
      matrices_near<Storage>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 4, 0, 0, 0, 1}, cameras_, 0.2F);
  std::vector<Storage> intrinsics_ =
      matrices_near<Storage>({500, 0, 320, 0, 500, 240, 0, 0, 1}, cameras_, 0.05F);
  DeviceBuffer<Storage> device_poses_{poses_};
  DeviceBuffer<Storage> device_intrinsics_{intrinsics_};
  DeviceBuffer<int3> device_indices_ = DeviceBuffer<int3>::uninitialized(voxels_);
  DeviceBuffer<float> pixels_ = DeviceBuffer<float>::poisoned(std::size_t{2} * cameras_ * voxels_);
};

template <typename Storage>
void expect_edge_shapes_projected() {
  Scene<Storage>(kMaxCameras, 5).expect_projected();
  for (const int cameras : harness::edge_sizes(1, kMaxCameras - 1, {8, 128}, 2)) {
    Scene<Storage>(cameras, 3).expect_projected();
  }
  for (const int voxels : harness::edge_sizes(1, 1025, {128, 256})) {
    Scene<Storage>(3, voxels).expect_projected();
  }
}

TEST_F(GridTransform, FloatCameras) { expect_edge_shapes_projected<float>(); }

TEST_F(GridTransform, HalfCameras) { expect_edge_shapes_projected<__half>(); }

TEST_F(GridTransform, AsReported) { Scene<__half>(256, 128).expect_projected(); }

TEST_F(GridTransform, RepeatedScene) {
  const Scene<__half> scene(3, 5);
  harness::expect_no_growth(scene.name(), [&] { scene.project(); });
}

TEST_F(GridTransform, LargestGrid) { Scene<float>(1, 100'000'000).expect_sample_projected(); }

// More than 2^32 pixels.
TEST_F(GridTransform, LargeGridInEveryCamera) {
  Scene<__half>(kMaxCameras, 11'000'003).expect_sample_projected();
}

}  // namespace
