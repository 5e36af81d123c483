#include <cstdint>
#include <vector>

#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  constexpr int kVoxels = 128;
  std::int64_t cameras = 256;
  return harness::run_repro(argc, argv, {{"cameras", &cameras, 1, kMaxCameras}}, [&] {
    harness::print_parameter("storage", "half");
    harness::print_parameter("cameras", cameras);
    harness::print_parameter("voxels", kVoxels);
    harness::print_launch(dim3(1), dim3(128));
    harness::print_parameter("shared bytes", cameras * (16 + 9) * sizeof(__half));

    const harness::DeviceBuffer poses(std::vector<__half>(cameras * 16, __half(1.0F)));
    const harness::DeviceBuffer intrinsics(std::vector<__half>(cameras * 9, __half(1.0F)));
    const harness::DeviceBuffer voxels(std::vector<int3>(kVoxels, int3{1, 2, 3}));
    const auto pixels = harness::DeviceBuffer<float2>::poisoned(cameras * kVoxels);
    project_grid({voxels.data(), kVoxels, 0.01F},
                 Cameras<__half>{poses.data(), intrinsics.data(), int(cameras)}, pixels.data());
    harness::finish("projecting the grid");
    return true;
  });
}
