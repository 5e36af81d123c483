#include <cstdint>

#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/repro.hpp"
#include "kernel.hpp"

int main(int argc, char** argv) {
  constexpr int kWidth = 640;
  constexpr int kHeight = 480;
  constexpr int kCapacity = 1000;
  std::int64_t frames = 5;
  return harness::run_repro(argc, argv, {{"frames", &frames}}, [&] {
    harness::print_parameter("image", harness::tuple(kHeight, kWidth));
    harness::print_parameter("frames", frames);
    harness::print_parameter("capacity", kCapacity);
    harness::print_launch(dim3(kWidth / 32, kHeight / 8), dim3(32, 8));

    const auto detector = make_corner_detector(0.999F);
    const auto corners = harness::DeviceBuffer<int2>::poisoned(kCapacity);
    std::int64_t total = 0;
    for (std::int64_t frame = 0; frame < frames; ++frame) {
      const harness::DeviceBuffer scores(
          harness::random_values(kWidth * kHeight, 0.0F, 1.0F, frame));
      detector->start({scores.data(), kWidth, kHeight}, corners.data(), kCapacity, nullptr);
      total += detector->finish();
      harness::finish("searching a frame");
    }
    harness::print_parameter("corners found", total);
    return true;
  });
}
