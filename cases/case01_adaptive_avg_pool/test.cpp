#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"
#include "reference.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using harness::tuple;
using AdaptiveAvgPool = harness::DeviceTest;

constexpr harness::Tolerance kTolerance{0, 1e-5};

struct Batch {
  PlaneSize in;
  PlaneSize out;
  int first_plane;
  int planes;

  std::int64_t in_area() const { return std::int64_t{in.height} * in.width; }
  std::int64_t out_area() const { return std::int64_t{out.height} * out.width; }

  std::string name() const {
    return text("planes ", first_plane, " to ", first_plane + (planes - 1), ", from ",
                tuple(in.height, in.width), " to ", tuple(out.height, out.width));
  }

  std::string name_of_output(std::int64_t i) const {
    return text("plane ", first_plane + i / out_area(), ", output ",
                tuple(i % out_area() / out.width, i % out.width));
  }

  float expected(const float* plane, std::int64_t i) const {
    return pooled_value(plane, in, out, i % out_area() / out.width, i % out.width);
  }

  // Only the planes that the call handles are backed with memory.
  void pool(const DeviceBuffer<float>& input, const DeviceBuffer<float>& output) const {
    adaptive_avg_pool(input.array_starting_before(first_plane * in_area()),
                      output.array_starting_before(first_plane * out_area()), in, out, first_plane,
                      planes);
  }
};

void expect_pooled(const Batch& batch, const std::vector<float>& values) {
  const DeviceBuffer input(values);
  const auto output = DeviceBuffer<float>::poisoned(batch.planes * batch.out_area());
  batch.pool(input, output);
  harness::finish("pooling " + batch.name());

  std::vector<float> expected(output.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = batch.expected(&values[i / batch.out_area() * batch.in_area()], i);
  }
  harness::expect_matches(
      batch.name(), output.download(), expected,
      [&](std::int64_t i) { return batch.name_of_output(i); }, kTolerance);
}

void expect_pooled(const Batch& batch) {
  expect_pooled(batch, harness::random_values<float>(batch.planes * batch.in_area(), 1, 2));
}

TEST_F(AdaptiveAvgPool, Shrinks) { expect_pooled({{23, 90}, {10, 37}, 0, 3}); }

TEST_F(AdaptiveAvgPool, Enlarges) { expect_pooled({{4, 7}, {11, 45}, 2, 3}); }

TEST_F(AdaptiveAvgPool, LatePlanesOfALargeBatch) {
  expect_pooled({{9, 11}, {5, 7}, 61'356'672, 8});
  expect_pooled({{9, 11}, {5, 7}, 122'713'348, 8});
  expect_pooled({{9, 11}, {5, 7}, 2'147'483'645, 2});
}

TEST_F(AdaptiveAvgPool, ManyShapes) {
  expect_pooled({{1, 1}, {1, 1}, 0, 1});
  expect_pooled({{17, 70}, {1, 1}, 0, 33});
  expect_pooled({{1, 1}, {17, 70}, 0, 2});
  harness::Random random(1);
  for (const int size : harness::edge_sizes(1, 260, {8, 256})) {
    expect_pooled({{3, random.between(1, 300)}, {2, size}, random.between(0, 999), 2});
    expect_pooled({{random.between(1, 300), 3}, {size, 2}, random.between(0, 999), 1});
  }
}

TEST_F(AdaptiveAvgPool, WideRows) {
  expect_pooled({{1, 50'000}, {1, 50'000}, 0, 1});
  expect_pooled({{1, 180'001}, {1, 25'000}, 0, 1});
}

TEST_F(AdaptiveAvgPool, RepeatedCalls) {
  const Batch batch{{4, 7}, {3, 5}, 0, 2};
  const DeviceBuffer input(harness::random_values<float>(batch.planes * batch.in_area(), 1, 2));
  const auto output = DeviceBuffer<float>::poisoned(batch.planes * batch.out_area());
  harness::expect_no_growth(batch.name(), [&] { batch.pool(input, output); });
}

struct Coverage {
  std::vector<harness::LaunchRecord> launches;
  std::int64_t last_output = -1;  // Of those that were compared.
};

// The last planes are random. Any before them hold one value, so the host needs no gigabytes.
Coverage expect_sample_pooled(const Batch& batch, const std::vector<uint3>& reported_blocks = {}) {
  constexpr float kFiller = 0.747058809F;  // Four bytes of 0x3f.
  const auto random_planes = std::clamp<std::int64_t>(100'000 / batch.in_area(), 1, batch.planes);
  const std::int64_t first_random = batch.planes - random_planes;
  const auto values = harness::random_values<float>(random_planes * batch.in_area(), 1, 2);
  auto input = DeviceBuffer<float>::uninitialized(batch.planes * batch.in_area());
  input.fill_bytes(0x3f);
  input.upload(values, first_random * batch.in_area());
  const auto output = DeviceBuffer<float>::poisoned(batch.planes * batch.out_area());

  Coverage coverage;
  const harness::Sample sample(batch.name(), reported_blocks, [&] {
    coverage.launches = harness::calls_made_by([&] { batch.pool(input, output); }).launches;
  });

  const auto expected = [&](std::int64_t i) {
    coverage.last_output = std::max(coverage.last_output, i);
    const std::int64_t plane = i / batch.out_area() - first_random;
    return plane < 0 ? kFiller : batch.expected(&values[plane * batch.in_area()], i);
  };
  harness::expect_right(sample.compare(
      output, expected, [&](std::int64_t i) { return batch.name_of_output(i); }, kTolerance));
  return coverage;
}

TEST_F(AdaptiveAvgPool, LargeAsReported) {
  expect_sample_pooled({{40, 40}, {1, 67'108'607}, 0, 40}, {{35, 0, 0}});
}

// More than 2^16 inputs to one output. They are whole numbers, so their sum is exact in any order.
TEST_F(AdaptiveAvgPool, LargeWindow) {
  const auto numbers = harness::random_values(257 * 257, 1, 9);
  expect_pooled({{257, 257}, {1, 1}, 0, 1}, {numbers.begin(), numbers.end()});
}

TEST_F(AdaptiveAvgPool, LargeTallPlane) {
  expect_sample_pooled({{3'000'017, 1}, {2'200'003, 1}, 0, 1});
}

TEST_F(AdaptiveAvgPool, LargeBatchInOneCall) {
  const Batch batch{{33, 31}, {33, 31}, 0, 4'400'000};
  if (expect_sample_pooled(batch).last_output >= harness::kTwoTo32) return;
  // With one input to a plane, the simulator can follow a grid-stride loop further.
  const Coverage coverage = expect_sample_pooled({{1, 1}, batch.out, 0, batch.planes});
  const std::vector<harness::LaunchRecord>& launches = coverage.launches;
  const std::int64_t last_output = coverage.last_output;

  // Blocks with little work each are sampled whole, and from all over the output.
  std::int64_t blocks = 0;
  for (const harness::LaunchRecord& launch : launches) blocks += launch.blocks();
  // A loop whose last round lies just before the place where a 32-bit number wraps.
  const auto ends_before = [&](std::int64_t place) {
    return last_output < place && place - last_output <= blocks * launches[0].threads_a_block();
  };
  const std::int64_t wrapped_total = batch.planes * batch.out_area() % harness::kTwoTo32;
  if (launches.size() == 1 && last_output < harness::kTwoTo32 &&
      (blocks >= batch.planes / 16 || ends_before(harness::kTwoTo32) ||
       ends_before(wrapped_total))) {
    ADD_FAILURE() << batch.name() << ": the last planes were never written";
  } else if (last_output >= harness::kTwoTo31 ||
             (launches.size() > 1 && blocks > harness::kGridLimit)) {
    harness::remark(
        "With these launches the sample did not get to the last planes of a large batch, so they "
        "were not judged. A check on a GPU runs them all.");
  } else {
    harness::cannot_judge(text(batch.name(),
                               ": each block has so much work that the simulator cannot follow it "
                               "as far as the reported failure"));
  }
}

}  // namespace
