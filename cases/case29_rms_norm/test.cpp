#include <cmath>
#include <cstddef>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using RmsNorm = harness::DeviceTest;

constexpr int kMostColumns = 16'384;

// Zeros, but for a 3 at the end of the first row and one at the end of the last.
void expect_sampled_norm(int rows, int width) {
  constexpr float kPeak = 3;
  const std::size_t count = static_cast<std::size_t>(rows) * width;
  const std::size_t peaks[] = {static_cast<std::size_t>(width) - 1, count - 1};
  auto input = DeviceBuffer<float>::uninitialized(count);
  auto residual = DeviceBuffer<float>::uninitialized(count);
  input.fill_bytes(0);
  residual.fill_bytes(0);
  for (const std::size_t peak : peaks) input.upload({kPeak}, peak);
  const DeviceBuffer weights{std::vector<float>(width)};
  const auto output = DeviceBuffer<float>::poisoned(count);
  const harness::Sample sample(text(rows, " rows of ", width), {}, [&] {
    const Layer layer{rows, width, input.data(), weights.data(), residual.data(), output.data()};
    harness::check(add_rms_norm(layer, Weights::kFromOne), text("normalising ", rows, " rows"));
  });
  const auto expected = [&](std::size_t i) {
    return i == peaks[0] || i == peaks[1] ? kPeak / std::sqrt(kPeak * kPeak / width + kEpsilon) : 0;
  };
  const auto describe = [&](std::size_t i) {
    return text("output of row ", i / width, ", column ", i % width);
  };
  expect_right(sample.compare_to_end(output, expected, describe, kTolerance));
}

TEST_F(RmsNorm, SmallModels) {
  for (const int width : harness::edge_sizes(1, 1100, {256, 1024}, 2)) {
    expect_right(run_norm(3, width, Weights::kPlain));
    expect_right(run_norm(2, width, Weights::kFromOne));
  }
  expect_right(run_norm(33, 70, Weights::kPlain));
}

TEST_F(RmsNorm, FaintAndStrongActivations) {
  for (const float size : {0.0F, 1e-4F, 1e6F})
    expect_right(run_norm(2, 300, Weights::kPlain, size));
}

// In rising order, and before the widest: what suits one model must not be taken to suit the next.
TEST_F(RmsNorm, OneModelAfterAnother) {
  for (const int width : {8192, 12'256, 12'257, 12'288, 14'336, kMostColumns - 1, 100}) {
    expect_right(run_norm(1, width, Weights::kPlain));
    expect_right(run_norm(1, width, Weights::kFromOne));
  }
}

TEST_F(RmsNorm, AsReported) {
  expect_right(run_norm(4, kMostColumns, Weights::kPlain));
  expect_right(run_norm(2, kMostColumns, Weights::kFromOne));
}

TEST_F(RmsNorm, RepeatedCalls) {
  constexpr int kWidth = 13'000;
  const std::vector<float> row = harness::random_values(kWidth, -1.0F, 1.0F);
  const DeviceBuffer input(row);
  const DeviceBuffer weights(row);
  const DeviceBuffer residual(row);
  const auto output = DeviceBuffer<float>::poisoned(kWidth);
  const Layer layer{1, kWidth, input.data(), weights.data(), residual.data(), output.data()};
  harness::expect_no_growth(text("a row of ", kWidth), [&] {
    harness::check(add_rms_norm(layer, Weights::kPlain), text("normalising a row of ", kWidth));
  });
}

TEST_F(RmsNorm, LargestBatch) { expect_sampled_norm(100'000, 40); }

TEST_F(RmsNorm, LargestMatrix) { expect_sampled_norm(4096, kMostColumns); }

}  // namespace
