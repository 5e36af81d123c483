#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using harness::tuple;
using Bytes = std::vector<std::uint8_t>;
using WarpPerspective = harness::DeviceTest;

constexpr int kSourceWidth = 53;
constexpr int kSourceHeight = 29;
constexpr int kWidth = 45;
constexpr int kHeight = 19;
constexpr int kChannels = 3;

// The source holds no such byte, so neither does any mean of its pixels.
constexpr std::uint8_t kUnwritten = 251;

struct Point {
  double x;
  double y;
  bool exists;
};

// Where byte i of the target comes from.
Point source_point(const Homography& h, int i) {
  const int y = i / kChannels / kWidth;
  const int x = i / kChannels % kWidth;
  const auto row = [&](int r) { return double{h.m[r][0]} * x + double{h.m[r][1]} * y + h.m[r][2]; };
  return {row(0) / row(2), row(1) / row(2), row(2) != 0};
}

// Every source pixel contributes by its nearness to the point.
std::uint8_t sampled(const Bytes& source, Point point, int channel) {
  const double x = std::clamp(point.x, 0.0, kSourceWidth - 1.0);
  const double y = std::clamp(point.y, 0.0, kSourceHeight - 1.0);
  double value = 0;
  for (int row = static_cast<int>(y); row <= std::ceil(y); ++row) {
    for (int column = static_cast<int>(x); column <= std::ceil(x); ++column) {
      value += (1 - std::abs(x - column)) * (1 - std::abs(y - row)) *
               source[(row * kSourceWidth + column) * kChannels + channel];
    }
  }
  return static_cast<std::uint8_t>(std::lround(value));
}

void expect_warped(const Homography& h) {
  const auto pixels =
      harness::random_values<std::uint8_t>(kSourceWidth * kSourceHeight * kChannels, 16, 240);
  const DeviceBuffer source(pixels);
  const DeviceBuffer target(Bytes(kWidth * kHeight * kChannels, kUnwritten));
  const auto row = [&](int r) { return tuple(h.m[r][0], h.m[r][1], h.m[r][2]); };
  const auto what = text("a ", kSourceWidth, " x ", kSourceHeight, " image by the matrix ", row(0),
                         " ", row(1), " ", row(2));

  warp_perspective({reinterpret_cast<uchar3*>(source.data()), kSourceWidth, kSourceHeight},
                   {reinterpret_cast<uchar3*>(target.data()), kWidth, kHeight}, h);
  harness::finish("warping " + what);

  const Bytes actual = target.download();
  Bytes expected(actual.size());
  for (int i = 0; i < kWidth * kHeight * kChannels; ++i) {
    const Point point = source_point(h, i);
    const std::uint8_t any_written = actual[i] == kUnwritten ? 0 : actual[i];
    expected[i] = point.exists ? sampled(pixels, point, i % kChannels) : any_written;
  }
  const auto describe = [&](int i) {
    const Point point = source_point(h, i);
    return text("pixel ", tuple(i / kChannels % kWidth, i / kChannels / kWidth), " channel ",
                i % kChannels, ", from ", tuple(point.x, point.y),
                actual[i] == kUnwritten ? ", never written" : "");
  };
  harness::expect_matches(what, actual, expected, describe, {1, 0});
}

TEST_F(WarpPerspective, RotatesAndScales) {
  expect_warped({{{1.3F, -0.4F, -2.25F}, {0.3F, 1.6F, -5.5F}, {0, 0, 1}}});
}

TEST_F(WarpPerspective, MildPerspective) {
  expect_warped({{{1.5F, 0.2F, -4}, {0.1F, 2.1F, -3}, {0.004F, 0.01F, 1}}});
}

// The horizon passes just above the first row; then just left of the first column.
TEST_F(WarpPerspective, SteepPerspective) {
  expect_warped({{{1, 0, -20}, {0, 0.75F, 0}, {0, 0.0625F, 1e-9F}}});
  expect_warped({{{0.75F, 0, 0}, {0, 1, -9}, {0.0625F, 0, 1e-9F}}});
  expect_warped({{{1, 0, -20}, {1, 1, -30}, {0, 0.0625F, 1e-20F}}});
  expect_warped({{{1e20F, 0, -2.05e21F}, {0, 0.75F, 0}, {0, 0.0625F, 1e-30F}}});
}

TEST_F(WarpPerspective, HorizonInView) {
  expect_warped({{{1, 0, -20}, {0, 2, -16}, {0, 0.125F, -1}}});
  expect_warped({{{1, 0, -20}, {0, 1, -4}, {0, 0, 0}}});
}

}  // namespace
