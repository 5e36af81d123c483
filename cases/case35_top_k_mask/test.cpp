#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using TopKMask = harness::DeviceTest;

Logits one_row(const std::vector<float>& values) {
  Logits logits(1, static_cast<int>(values.size()));
  logits.values = values;
  logits.name = "the row";
  for (const float value : values) logits.name += text(' ', value);
  return logits;
}

// With k = 1. Every logit is 0, but in every `stride`-th row and the last, which are seeded.
void expect_sampled_mask(int rows, int columns, int stride) {
  Logits seeded(1, columns);
  seeded.ban(0, columns / 2);
  const std::vector<float> masked = seeded.mask_on_cpu(1);
  const auto is_seeded = [&](int row) { return row % stride == 0 || row == rows - 1; };
  auto in = DeviceBuffer<float>::uninitialized(rows * columns);
  in.fill_bytes(0);
  for (int row = 0; row < rows; ++row) {
    if (is_seeded(row)) in.upload(seeded.values, row * columns);
  }
  const auto out = DeviceBuffer<float>::poisoned(in.size());
  const harness::Sample sample(text(rows, " rows of ", columns, " logits, k = 1"), {},
                               [&] { top_k_mask(in.data(), out.data(), rows, columns, 1); });
  const auto expected = [&](std::size_t i) {
    return is_seeded(static_cast<int>(i / columns)) ? masked[i % columns] : 0.0F;
  };
  const auto describe = [&](std::size_t i) {
    return text("row ", i / columns, ", column ", i % columns);
  };
  expect_right(sample.compare_to_end(out, expected, describe));
}

TEST_F(TopKMask, ManyShapes) {
  harness::Random random(35);
  for (const int columns : harness::edge_sizes(1, 1025, {128}, 2)) {
    const Logits logits(2, columns);
    for (const int k : {1, random.between(1, columns), columns}) expect_right(run_mask(logits, k));
  }
}

TEST_F(TopKMask, Ties) {
  expect_right(run_mask(one_row({2, 2, 2}), 1));
  expect_right(run_mask(one_row({1, 3, 2, 2, 1}), 2));
  expect_right(run_mask(one_row({1, 3, 2, 2, 1}), 4));
  expect_right(run_mask(one_row({-1, 0, 0, 1}), 2));
}

TEST_F(TopKMask, AsReported) {
  Logits logits(4, 200);
  logits.ban(2, 1);
  expect_right(run_mask(logits, 1));
}

TEST_F(TopKMask, ManyRequests) {
  constexpr int kColumns = 140;
  constexpr int kKept = 5;
  Logits logits(6, kColumns);
  int row = 0;
  for (const int left : {kColumns - 1, kKept + 1, kKept, kKept - 1, 1, 0})
    logits.ban(row++, kColumns - left);
  expect_right(run_mask(logits, kKept));
}

TEST_F(TopKMask, LogitsOfAnySize) {
  for (const auto& [low, high] : {std::pair{-6e4F, -5e4F}, {-1e30F, -9e29F}, {9e29F, 1e30F}}) {
    Logits logits(1, 40, low, high);
    logits.ban(0, 3);
    expect_right(run_mask(logits, 7));
  }
  expect_right(run_mask(one_row({1, kMasked, std::nextafter(1.0F, 2.0F), -1e30F}), 1));
  expect_right(run_mask(one_row({1e-30F, 2e-30F, kMasked, 1e30F, -1e30F}), 2));
  expect_right(run_mask(one_row({-1e30F, kMasked, 4, kMasked}), 2));
}

TEST_F(TopKMask, RepeatedCalls) {
  const Logits logits(2, 40);
  const DeviceBuffer in(logits.values);
  const auto out = DeviceBuffer<float>::poisoned(in.size());
  harness::expect_no_growth(
      logits.name, [&] { top_k_mask(in.data(), out.data(), logits.rows, logits.columns, 3); });
}

TEST_F(TopKMask, LargeAsReported) { expect_sampled_mask(206, 100'352, 41); }

TEST_F(TopKMask, LargestVocabulary) {
  Logits logits(1, 131'072);
  logits.ban(0, 1000);
  expect_right(run_mask(logits, 50));
}

TEST_F(TopKMask, LargestBatch) { expect_sampled_mask(100'000, 6, 1000); }

}  // namespace
