// The reporter's run: one camera frame, and the matrix from the report.

#include "harness/repro.hpp"

#include <cstdint>
#include <vector>

#include "harness/compare.hpp"
#include "harness/device_buffer.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::print_parameter;
using harness::tuple;

constexpr int kHeight = 1208;
constexpr int kWidth = 1928;
constexpr int kChannels = 3;
constexpr double kToTarget[3][3] = {{8.08776838e-02, 2.36326631, -408.795000},
                                    {-1.28514739e-02, 0.255201343, -84.5896673},
                                    {-2.68404432e-04, -6.57235630e-04, 1}};

Homography inverse(const double (&m)[3][3]) {
  const auto cofactor = [&](int row, int column) {
    const auto at = [&](int down, int right) { return m[(row + down) % 3][(column + right) % 3]; };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  double determinant = 0;
  for (int column = 0; column < 3; ++column) determinant += m[0][column] * cofactor(0, column);
  Homography result{};
  for (int i = 0; i < 9; ++i) {
    result.m[i / 3][i % 3] = static_cast<float>(cofactor(i % 3, i / 3) / determinant);
  }
  return result;
}

bool run() {
  // As in the report, every byte is 1, and so should every byte of the result be.
  const std::vector<std::uint8_t> ones(kHeight * kWidth * kChannels, 1);
  const DeviceBuffer source(ones);
  const auto result = DeviceBuffer<std::uint8_t>::poisoned(ones.size());
  const Image target{reinterpret_cast<uchar3*>(result.data()), kWidth, kHeight};
  const Homography h = inverse(kToTarget);

  print_parameter("image", tuple(kHeight, kWidth, kChannels));
  print_parameter("sampling", "bilinear, replicated border");
  harness::print_launch(warp_blocks(target), kWarpThreads);
  const char* const names[] = {"u", "v", "w"};
  for (int r = 0; r < 3; ++r) {
    print_parameter(harness::text(names[r], " row"), tuple(h.m[r][0], h.m[r][1], h.m[r][2]));
  }

  warp_perspective({reinterpret_cast<uchar3*>(source.data()), kWidth, kHeight}, target, h);
  harness::finish("warping");

  const auto describe = [](int i) {
    return "pixel " + tuple(i / kChannels % kWidth, i / kChannels / kWidth);
  };
  return harness::print_result(harness::differences(result.download(), ones, describe));
}

}  // namespace

int main(int argc, char** argv) { return harness::run_repro(argc, argv, {}, run); }
