#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using harness::tuple;
using Bytes = std::vector<std::uint8_t>;
using WarpPerspective = harness::DeviceTest;

constexpr int kChannels = 3;
constexpr int kLongestSide = 65'535;
constexpr harness::Tolerance kTolerance{1, 0};

// No source holds this byte, so neither does any mean of its pixels.
constexpr std::uint8_t kUnwritten = harness::kPoisonByte;

struct Size {
  int width;
  int height;

  std::int64_t bytes() const { return std::int64_t{width} * height * kChannels; }
};

struct Point {
  double x;
  double y;
  bool exists;
};

struct Warp {
  Homography h;
  Size from{53, 29};
  Size to{45, 19};
  int first_row = 0;  // The source's rows above this one are not backed with memory.

  std::string name() const {
    const auto row = [&](int r) { return tuple(h.m[r][0], h.m[r][1], h.m[r][2]); };
    return text("a ", from.width, " x ", from.height, " image to ", to.width, " x ", to.height,
                " by the matrix ", row(0), " ", row(1), " ", row(2));
  }

  Bytes random_source() const {
    const Size backed{from.width, from.height - first_row};
    return harness::random_values<std::uint8_t>(backed.bytes(), 16, 240);
  }

  void run(const DeviceBuffer<std::uint8_t>& source,
           const DeviceBuffer<std::uint8_t>& target) const {
    std::uint8_t* const pixels = source.array_starting_before(Size{from.width, first_row}.bytes());
    warp_perspective({reinterpret_cast<uchar3*>(pixels), from.width, from.height},
                     {reinterpret_cast<uchar3*>(target.data()), to.width, to.height}, h);
  }

  // Where byte i of the target comes from.
  Point source_point(std::int64_t i) const {
    const int y = static_cast<int>(i / kChannels / to.width);
    const int x = static_cast<int>(i / kChannels % to.width);
    const auto row = [&](int r) {
      return double{h.m[r][0]} * x + double{h.m[r][1]} * y + h.m[r][2];
    };
    return {row(0) / row(2), row(1) / row(2), row(2) != 0};
  }

  std::string name_of_byte(std::int64_t i) const {
    const Point point = source_point(i);
    return text("pixel ", tuple(i / kChannels % to.width, i / kChannels / to.width), " channel ",
                i % kChannels, ", from ", tuple(point.x, point.y));
  }

  // Every source pixel contributes by its nearness to the point.
  std::uint8_t expected(const Bytes& source, std::int64_t i) const {
    const Point point = source_point(i);
    const double x = std::clamp(point.x, 0.0, from.width - 1.0);
    const double y = std::clamp(point.y, 0.0, from.height - 1.0);
    double value = 0;
    for (int row = static_cast<int>(y); row <= std::ceil(y); ++row) {
      for (int column = static_cast<int>(x); column <= std::ceil(x); ++column) {
        value += (1 - std::abs(x - column)) * (1 - std::abs(y - row)) *
                 source[((row - first_row) * from.width + column) * kChannels + i % kChannels];
      }
    }
    return static_cast<std::uint8_t>(std::lround(value));
  }
};

void expect_warped(const Warp& warp, const Bytes& pixels) {
  const DeviceBuffer source(pixels);
  const auto target = DeviceBuffer<std::uint8_t>::poisoned(warp.to.bytes());
  warp.run(source, target);
  harness::finish("warping " + warp.name());

  const Bytes actual = target.download();
  Bytes expected(actual.size());
  for (std::int64_t i = 0; i < warp.to.bytes(); ++i) {
    const std::uint8_t any_written = actual[i] == kUnwritten ? 0 : actual[i];
    expected[i] = warp.source_point(i).exists ? warp.expected(pixels, i) : any_written;
  }
  const auto describe = [&](std::int64_t i) {
    return warp.name_of_byte(i) + (actual[i] == kUnwritten ? ", never written" : "");
  };
  harness::expect_matches(warp.name(), actual, expected, describe, kTolerance);
}

void expect_warped(const Warp& warp) { expect_warped(warp, warp.random_source()); }

void expect_sample_warped(const Warp& warp, const Bytes& pixels,
                          const std::vector<uint3>& reported_blocks = {}) {
  const DeviceBuffer source(pixels);
  const auto target = DeviceBuffer<std::uint8_t>::poisoned(warp.to.bytes());
  const harness::Sample sample(warp.name(), reported_blocks, [&] { warp.run(source, target); });
  harness::expect_right(sample.compare_to_end(
      target, [&](std::int64_t i) { return warp.expected(pixels, i); },
      [&](std::int64_t i) { return warp.name_of_byte(i); }, kTolerance));
}

constexpr Homography kRotation{{{1.3F, -0.4F, -2.25F}, {0.3F, 1.6F, -5.5F}, {0, 0, 1}}};
constexpr Homography kMild{{{1.5F, 0.2F, -4}, {0.1F, 2.1F, -3}, {0.004F, 0.01F, 1}}};

TEST_F(WarpPerspective, RotatesAndScales) { expect_warped({kRotation}); }

TEST_F(WarpPerspective, MildPerspective) { expect_warped({kMild}); }

// The horizon passes just above the first row; then just left of the first column.
TEST_F(WarpPerspective, SteepPerspective) {
  expect_warped({{{{1, 0, -20}, {0, 0.75F, 0}, {0, 0.0625F, 1e-9F}}}});
  expect_warped({{{{0.75F, 0, 0}, {0, 1, -9}, {0.0625F, 0, 1e-9F}}}});
  expect_warped({{{{1, 0, -20}, {1, 1, -30}, {0, 0.0625F, 1e-20F}}}});
  expect_warped({{{{1e20F, 0, -2.05e21F}, {0, 0.75F, 0}, {0, 0.0625F, 1e-30F}}}});
}

TEST_F(WarpPerspective, HorizonInView) {
  expect_warped({{{{1, 0, -20}, {0, 2, -16}, {0, 0.125F, -1}}}});
  expect_warped({{{{1, 0, -20}, {0, 1, -4}, {0, 0, 0}}}});
}

// A matrix and its multiples are the same warp.
TEST_F(WarpPerspective, AnyMultipleOfAMatrix) {
  for (const float factor : {-1.0F, 1e-25F, 1e25F}) {
    Warp warp{kMild};
    for (auto& row : warp.h.m) {
      for (float& entry : row) entry *= factor;
    }
    expect_warped(warp);
  }
}

TEST_F(WarpPerspective, FarFromTheSource) {
  expect_warped({{{{1e9F, 0, -2.05e10F}, {0, 1, 0.5F}, {0, 0, 1}}}});
  expect_warped({{{{1, 0, 0.5F}, {0, 1e9F, -8.5e9F}, {0, 0, 1}}}});
}

TEST_F(WarpPerspective, ManySizes) {
  expect_warped({kRotation, {1, 1}, {1, 1}});
  harness::Random random(1);
  for (const int size : harness::edge_sizes(1, 70, {8, 64})) {
    expect_warped({kMild, {size, random.between(1, 20)}, {random.between(1, 70), 9}});
    expect_warped({kRotation, {random.between(1, 70), size}, {size, 3}});
    expect_warped({kRotation, {random.between(1, 70), size}, {3, size}});
  }
}

// Its last four rows, from the left edge and then across the right one.
TEST_F(WarpPerspective, BottomOfTheLargestSource) {
  for (const float left : {-2.25F, 65'500.75F}) {
    expect_warped({{{{1, 0, left}, {0, 0.25F, 65'532}, {0, 0, 1}}},
                   {kLongestSide, kLongestSide},
                   {45, 19},
                   kLongestSide - 4});
  }
}

TEST_F(WarpPerspective, RepeatedCalls) {
  const Warp warp{kMild};
  const DeviceBuffer source(warp.random_source());
  const auto target = DeviceBuffer<std::uint8_t>::poisoned(warp.to.bytes());
  harness::expect_no_growth(warp.name(), [&] { warp.run(source, target); });
}

// The matrix that the repro prints, on an image of one colour.
TEST_F(WarpPerspective, LargeAsReported) {
  Warp warp{{{{2.90474892F, -30.4813614F, -1390.96143F},
              {0.517421424F, -0.419760048F, 176.011932F},
              {0.00111971528F, -0.00845721364F, 0.742341101F}}},
            {1928, 1208},
            {1928, 1208}};
  const Bytes pixels(warp.from.bytes(), 100);
  expect_sample_warped(warp, pixels, {{12, 17, 0}});
  // All the pixels up to that block's, whichever blocks they now belong to.
  warp.to = {13 * 32, 18 * 8};
  expect_warped(warp, pixels);
}

TEST_F(WarpPerspective, LargeTarget) {
  const Warp warp{
      {{{0x1p-10F, 0, 0}, {0, 0x1p-11F, 0}, {0, 0, 1}}}, {53, 29}, {33'001, kLongestSide}};
  expect_sample_warped(warp, warp.random_source());
}

}  // namespace
