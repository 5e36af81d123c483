#include <cstddef>
#include <limits>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using OnlineSoftmax = harness::DeviceTest;

constexpr int kMostColumns = 262'144;

// One row, of which only the given columns are live.
Logits live_at(int columns, const std::vector<int>& places) {
  Logits logits{text("a row of ", columns, " logits, live at"), columns,
                std::vector<float>(columns, kMasked)};
  harness::Random random(columns);
  for (const int place : places) {
    logits.name += text(' ', place);
    logits.values[place] = random.between(-4.0F, 4.0F);
  }
  return logits;
}

// Every logit is 0, but for the first half of the last row, which is masked.
void expect_sampled_softmax(int rows, int columns) {
  const std::size_t count = static_cast<std::size_t>(rows) * columns;
  const std::size_t last_row = count - columns;
  const int masked = columns / 2;
  auto logits = DeviceBuffer<float>::uninitialized(count);
  logits.fill_bytes(0);
  logits.upload(std::vector<float>(masked, kMasked), last_row);
  const auto probabilities = DeviceBuffer<float>::poisoned(count);
  const harness::Sample sample(text(rows, " rows of ", columns, " logits"), {}, [&] {
    online_softmax(logits.data(), probabilities.data(), rows, columns);
  });
  const auto expected = [&](std::size_t i) {
    if (i < last_row) return 1.0F / columns;
    return i < last_row + masked ? 0.0F : 1.0F / (columns - masked);
  };
  const auto describe = [&](std::size_t i) {
    return text("row ", i / columns, ", column ", i % columns);
  };
  expect_right(sample.compare_to_end(probabilities, expected, describe, kTolerance));
}

TEST_F(OnlineSoftmax, NoMask) {
  for (const int columns : harness::edge_sizes(1, 1100, {256, 1024}, 2)) {
    expect_right(run_softmax(random_logits(2, columns, columns)));
  }
  expect_right(run_softmax(random_logits(2, 600, 600, -500, 500)));
}

TEST_F(OnlineSoftmax, CommonTokensLive) {
  expect_right(run_softmax(live_at(1300, {0, 7})));
  expect_right(run_softmax(live_at(1300, {3, 1299})));
  expect_right(run_softmax(live_at(1300, {255, 256})));
}

TEST_F(OnlineSoftmax, AsReported) { expect_right(run_softmax(random_logits(2, 4096, 5))); }

TEST_F(OnlineSoftmax, OnlyRareTokensLive) {
  expect_right(run_softmax(live_at(1300, {600, 700})));
  expect_right(run_softmax(live_at(2049, {2048})));
}

TEST_F(OnlineSoftmax, SeededMasks) {
  for (const int columns : harness::edge_sizes(2, 1100, {256, 512}, 2)) {
    expect_right(run_softmax(random_logits(2, columns, 2)));
  }
  expect_right(run_softmax(random_logits(33, 70, 9)));
}

TEST_F(OnlineSoftmax, LogitsBeyondTheRangeOfExp) {
  constexpr float kMost = std::numeric_limits<float>::max();
  expect_right(run_softmax(random_logits(2, 800, 3, 200, 210)));
  expect_right(run_softmax(random_logits(2, 800, 3, -210, -200)));
  expect_right(run_softmax(random_logits(2, 800, 3, -50'010, -50'000)));
  expect_right(run_softmax(random_logits(2, 800, 3, -kMost, -kMost)));
  expect_right(run_softmax(random_logits(2, 800, 3, kMost, kMost)));
}

TEST_F(OnlineSoftmax, RepeatedCalls) {
  const Logits input = random_logits(1, 300, 1);
  const DeviceBuffer logits(input.values);
  const auto probabilities = DeviceBuffer<float>::poisoned(logits.size());
  harness::expect_no_growth(input.name, [&] {
    online_softmax(logits.data(), probabilities.data(), input.rows(), input.columns);
  });
}

TEST_F(OnlineSoftmax, LargestVocabulary) {
  expect_right(run_softmax(live_at(kMostColumns, {140'000, 200'000, kMostColumns - 1})));
}

TEST_F(OnlineSoftmax, LargestBatch) { expect_sampled_softmax(100'000, 671); }

}  // namespace
