#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using RowSoftmax = harness::DeviceTest;

// Every logit is 0, but for one at the end of the first row and one at the start of the last.
void expect_sampled_softmax(int rows, int columns) {
  constexpr float kPeak = 3;
  const std::size_t count = std::size_t(rows) * columns;
  const std::size_t peaks[] = {std::size_t(columns) - 1, count - columns};
  auto logits = DeviceBuffer<float>::uninitialized(count);
  logits.fill_bytes(0);
  for (const std::size_t peak : peaks) logits.upload({kPeak}, peak);
  const auto probabilities = DeviceBuffer<float>::poisoned(count);
  const harness::Sample sample(text(rows, " rows of ", columns, " logits"), {}, [&] {
    row_softmax(logits.data(), probabilities.data(), rows, columns);
  });

  const auto expected = [&](std::size_t i) {
    if (i > peaks[0] && i < peaks[1]) return 1.0F / columns;
    return (i == peaks[0] || i == peaks[1] ? std::exp(kPeak) : 1) / (columns - 1 + std::exp(kPeak));
  };
  const auto describe = [&](std::size_t i) {
    return text("row ", i / columns, ", column ", i % columns);
  };
  expect_right(sample.compare_to_end(probabilities, expected, describe, {0, 1e-3}));
}

TEST_F(RowSoftmax, ShortRows) {
  for (const int columns : {1, 2, 19, 31, 32}) expect_right(run_softmax(3, columns, -4, 4));
}

TEST_F(RowSoftmax, LongRows) {
  for (const int columns : harness::edge_sizes(33, 2049, {64, 128, 256, 1024})) {
    expect_right(run_softmax(2, columns, -4, 4));
  }
}

TEST_F(RowSoftmax, ManyRows) {
  for (const int rows : harness::edge_sizes(1, 65, {}, 1)) {
    expect_right(run_softmax(rows, 40, -4, 4));
  }
}

TEST_F(RowSoftmax, AsReported) { expect_right(run_softmax(32, 512, -4, 4)); }

TEST_F(RowSoftmax, LogitsBeyondTheRangeOfExp) {
  for (const int columns : {20, 70, 300}) {
    expect_right(run_softmax(2, columns, 200, 210));
    expect_right(run_softmax(2, columns, -210, -200));
    expect_right(run_softmax(2, columns, -500, 500));
    expect_right(run_softmax(2, columns, -2e31F, -1e31F));
  }
}

TEST_F(RowSoftmax, ManyTokens) {
  const DeviceBuffer logits(harness::random_values(2 * 70, -4.0F, 4.0F));
  const auto probabilities = DeviceBuffer<float>::poisoned(logits.size());
  harness::expect_no_growth("2 rows of 70 logits",
                            [&] { row_softmax(logits.data(), probabilities.data(), 2, 70); });
}

TEST_F(RowSoftmax, LargeVocabulary) {
  constexpr int kRows = 8;
  constexpr int kColumns = 32'003;
  const harness::Calls calls =
      harness::calls_made_by([] { expect_right(run_softmax(kRows, kColumns, -4, 4)); });
  std::int64_t threads = 0;
  for (const harness::LaunchRecord& launch : calls.launches) {
    threads = std::max(threads, launch.blocks() * launch.threads_a_block());
  }
  if (threads <= kRows * 32) {
    harness::remark(text("At most one warp works on a row of ", kColumns, " logits. That avoids ",
                         "the race, but a few long rows leave nearly all of the GPU idle."));
  }
}

TEST_F(RowSoftmax, LargestBatch) { expect_sampled_softmax(10'000'000, 3); }

// The last row starts past element 2^32.
TEST_F(RowSoftmax, LargeBatchOfLongRows) { expect_sampled_softmax(134'207, 32'003); }

}  // namespace
