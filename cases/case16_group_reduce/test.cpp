#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using RowArgmax = harness::DeviceTest;

constexpr int kBlockSizes[] = {32, 16, 8, 4, 2, 1};

// Several columns may hold a row's peak, so this compares the values that they hold.
void expect_peaks(const std::string& kind, const std::vector<float>& values, int rows, int warps) {
  const int columns = static_cast<int>(values.size()) / rows;
  const std::string input = text(rows, " rows of ", columns, " ", kind, ", warps = ", warps);
  const DeviceBuffer in(values);
  const auto out = DeviceBuffer<int>::poisoned(rows);
  row_argmax(in.data(), out.data(), rows, columns, warps);
  harness::finish("running row_argmax on " + input);

  std::vector<float> found;
  std::vector<float> peaks;
  auto row = values.begin();
  for (const int column : out.download()) {
    if (column < 0 || column >= columns) FAIL() << input << ": there is no column " << column;
    found.push_back(row[column]);
    peaks.push_back(*std::max_element(row, row + columns));
    row += columns;
  }
  const auto describe = [](std::size_t i) { return text("the value picked in row ", i); };
  harness::expect_matches(input, found, peaks, describe);
}

// Zeros, with a one in column `stride * row` of each row.
void expect_sample_of_peaks(int rows, int columns, int stride, int warps) {
  auto in = DeviceBuffer<float>::uninitialized(static_cast<std::size_t>(rows) * columns);
  in.fill_bytes(0);
  const std::vector<float> ones(rows, 1);
  const std::size_t pitch = (static_cast<std::size_t>(columns) + stride) * sizeof(float);
  harness::check(cudaMemcpy2D(in.data(), pitch, ones.data(), sizeof(float), sizeof(float), rows,
                              cudaMemcpyHostToDevice),
                 "placing the peaks");
  const auto out = DeviceBuffer<int>::poisoned(rows);
  const harness::Sample sample(text(rows, " rows of ", columns, " values, warps = ", warps), {},
                               [&] { row_argmax(in.data(), out.data(), rows, columns, warps); });
  expect_right(sample.compare_to_end(
      out, [&](std::size_t row) { return stride * static_cast<int>(row); },
      [](std::size_t row) { return text("the peak column of row ", row); }));
}

TEST_F(RowArgmax, WidestBlocks) { expect_right(run_argmax(2, 1500, 32)); }

TEST_F(RowArgmax, AsReported) { expect_right(run_argmax(4, 4096, 8)); }

TEST_F(RowArgmax, EachBlockSize) {
  for (const int warps : kBlockSizes) {
    const auto calls = harness::calls_made_by([&] { expect_right(run_argmax(33, 600, warps)); });
    const auto is_as_asked = [&](const harness::LaunchRecord& launch) {
      return launch.threads_a_block() == warps * std::int64_t{32};
    };
    if (std::none_of(calls.launches.begin(), calls.launches.end(), is_as_asked)) {
      ADD_FAILURE() << "warps = " << warps << ": no launch had blocks of " << warps * 32
                    << " threads, which kernel.hpp asks for";
    }
  }
}

TEST_F(RowArgmax, ManyShapes) {
  harness::Random random(16);
  for (const int columns : harness::edge_sizes(1, 1025, {256})) {
    const int rows = random.between(1, 9);
    expect_right(run_argmax(rows, columns, kBlockSizes[random.between(0, 5)]));
  }
}

TEST_F(RowArgmax, TiesAndExtremes) {
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  std::vector<float> digits;
  for (const int digit : harness::random_values(9 * 70, -9, 9)) {
    digits.push_back(static_cast<float>(digit));
  }
  for (const int warps : {8, 2}) {
    expect_peaks("digits", digits, 9, warps);
    expect_peaks("values near 1", harness::random_values(700, 1.0F, 1.00001F), 5, warps);
    expect_peaks("very low values", harness::random_values(200, -3e38F, -2e38F), 5, warps);
    expect_peaks("lowest floats", std::vector<float>(120, kLowest), 3, warps);
  }
}

TEST_F(RowArgmax, RepeatedCalls) {
  harness::expect_no_growth("3 rows of 40 values", [] { expect_right(run_argmax(3, 40, 8)); });
}

TEST_F(RowArgmax, LargeRows) { expect_right(run_argmax(4, 200'003, 8)); }

TEST_F(RowArgmax, LargeNumberOfRows) { expect_sample_of_peaks(300'001, 2, 0, 8); }

TEST_F(RowArgmax, LargeBeyondTwoTo32) { expect_sample_of_peaks(16'400, 1 << 18, 15, 32); }

}  // namespace
