#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using harness::tuple;
using AdaptiveAvgPool = harness::DeviceTest;

// Only the planes that the call handles are backed with memory.
void expect_pooled(PlaneSize in, PlaneSize out, int first_plane, int planes) {
  const std::int64_t in_area = in.height * in.width;
  const std::int64_t out_area = out.height * out.width;
  const auto values = harness::random_values<float>(planes * in_area, 1, 2);
  const DeviceBuffer input(values);
  const auto output = DeviceBuffer<float>::poisoned(planes * out_area);
  const auto what = text("planes ", first_plane, " to ", first_plane + planes - 1, ", from ",
                         tuple(in.height, in.width), " to ", tuple(out.height, out.width));

  adaptive_avg_pool(input.array_starting_before(first_plane * in_area),
                    output.array_starting_before(first_plane * out_area), in, out, first_plane,
                    planes);
  harness::finish("pooling " + what);

  std::vector<float> expected;
  for (int plane = 0; plane < planes; ++plane) {
    for (int i = 0; i < out_area; ++i) {
      expected.push_back(
          pooled_value(&values[plane * in_area], in, out, i / out.width, i % out.width));
    }
  }
  const auto describe = [&](std::int64_t i) {
    return text("plane ", first_plane + i / out_area, ", output ",
                tuple(i % out_area / out.width, i % out.width));
  };
  harness::expect_matches(what, output.download(), expected, describe, {0, 1e-5});
}

TEST_F(AdaptiveAvgPool, Shrinks) { expect_pooled({23, 90}, {10, 37}, 0, 3); }

TEST_F(AdaptiveAvgPool, Enlarges) { expect_pooled({4, 7}, {11, 45}, 2, 3); }

TEST_F(AdaptiveAvgPool, LatePlanesOfALargeBatch) {
  expect_pooled({9, 11}, {5, 7}, 61'356'672, 8);
  expect_pooled({9, 11}, {5, 7}, 122'713'348, 8);
  expect_pooled({9, 11}, {5, 7}, 2'000'000'000, 2);
}

TEST_F(AdaptiveAvgPool, WideRows) {
  expect_pooled({1, 50'000}, {1, 50'000}, 0, 1);
  expect_pooled({1, 180'001}, {1, 25'000}, 0, 1);
}

void expect_sample_pooled(PlaneSize in, PlaneSize out, int planes, uint3 reported_block) {
  const std::int64_t in_area = in.height * in.width;
  const std::int64_t out_area = out.height * out.width;
  const auto values = harness::random_values<float>(planes * in_area, 1, 2);
  const DeviceBuffer input(values);
  const auto output = DeviceBuffer<float>::poisoned(planes * out_area);
  const harness::Sample sample(text(planes, " planes from ", tuple(in.height, in.width), " to ",
                                    tuple(out.height, out.width)),
                               {reported_block}, [&] {
                                 adaptive_avg_pool(input.data(), output.data(), in, out, 0, planes);
                               });

  const auto expected = [&](std::int64_t i) {
    return pooled_value(&values[i / out_area * in_area], in, out, i % out_area / out.width,
                        i % out.width);
  };
  const auto describe = [&](std::int64_t i) {
    return text("plane ", i / out_area, ", output ",
                tuple(i % out_area / out.width, i % out.width));
  };
  harness::expect_right(sample.compare(output, expected, describe, {0, 1e-5}));
}

TEST_F(AdaptiveAvgPool, LargeAsReported) {
  expect_sample_pooled({40, 40}, {1, 67'108'607}, 40, {35, 0, 0});
}

TEST_F(AdaptiveAvgPool, LargeBeyondTwoTo32) {
  expect_sample_pooled({3, 5}, {257, 1021}, 16'500, {16'400, 0, 0});
}

}  // namespace
