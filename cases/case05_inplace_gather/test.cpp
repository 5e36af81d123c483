#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using Bytes = std::vector<std::uint8_t>;
using InplaceGather = harness::DeviceTest;

// Some rows of a matrix, and the row that each is to receive. Only they are backed with memory.
struct Gather {
  std::int64_t columns;
  std::int64_t first_row;
  std::vector<std::int64_t> map;

  std::int64_t rows() const { return static_cast<std::int64_t>(map.size()); }
  std::int64_t bytes() const { return rows() * columns; }

  std::string name() const {
    return text("rows ", first_row, " to ", first_row + rows() - 1, " of ", columns, " columns");
  }

  std::string name_of_byte(std::int64_t i) const {
    return text("row ", first_row + i / columns, " (from row ", map[i / columns], "), column ",
                i % columns);
  }

  std::int64_t source_of_byte(std::int64_t i) const {
    return (map[i / columns] - first_row) * columns + i % columns;
  }
};

Gather shuffle(std::int64_t columns, std::int64_t first_row, std::int64_t rows) {
  Gather gather{columns, first_row, harness::random_permutation<std::int64_t>(rows)};
  // A row that stays where it is would be right with no work done.
  if (gather.map.back() == rows - 1) std::swap(gather.map.front(), gather.map.back());
  for (std::int64_t& row : gather.map) row += first_row;
  return gather;
}

struct Buffers {
  explicit Buffers(const Gather& gather)
      : map(gather.map),
        matrix(DeviceBuffer<std::uint8_t>::uninitialized(gather.bytes())),
        scratch(DeviceBuffer<std::uint8_t>::poisoned(gather.bytes())) {}

  // The call is given all the rows but `margin` at each end.
  void run(const Gather& gather, int margin = 0) const {
    const std::int64_t begin = gather.first_row * gather.columns;
    harness::check(
        gather_rows({matrix.array_starting_before(begin), gather.columns},
                    scratch.array_starting_before(begin),
                    map.array_starting_before(gather.first_row), gather.first_row + margin,
                    gather.first_row + gather.rows() - margin),
        "gathering " + gather.name());
  }

  DeviceBuffer<std::int64_t> map;
  DeviceBuffer<std::uint8_t> matrix;
  DeviceBuffer<std::uint8_t> scratch;
};

void expect_gathered(const Gather& gather, int margin = 0) {
  const auto what = gather.name() + (margin > 0 ? text(", but for ", margin, " at each end") : "");
  const auto values = harness::random_values<std::uint8_t>(gather.bytes(), 0, 254);
  Buffers buffers(gather);
  buffers.matrix.upload(values);
  buffers.run(gather, margin);
  harness::finish("gathering " + what);

  Bytes expected = values;
  const std::int64_t left_alone = margin * gather.columns;
  for (std::int64_t i = left_alone; i < gather.bytes() - left_alone; ++i) {
    expected[i] = values[gather.source_of_byte(i)];
  }
  harness::expect_matches(what, buffers.matrix.download(), expected,
                          [&](std::int64_t i) { return gather.name_of_byte(i); });
}

TEST_F(InplaceGather, SmallMatrices) {
  expect_gathered(shuffle(37, 0, 200));
  expect_gathered(shuffle(1, 0, 300));
  expect_gathered(shuffle(1, 0, 1));
  expect_gathered(shuffle(64, 5, 40));
  expect_gathered(shuffle(2000, 0, 5));
  expect_gathered(shuffle(22'000, 0, 3));
}

TEST_F(InplaceGather, LateRowsOfALargeMatrix) {
  expect_gathered(shuffle(772, 2'781'708, 12));
  expect_gathered(shuffle(63, 35'763'430, 48));
  expect_gathered(shuffle(772, 5'563'424, 12));
  expect_gathered(shuffle(772, 9'890'534, 12));
}

TEST_F(InplaceGather, LastRowsOfTheReportedShapes) {
  expect_gathered(shuffle(2000, 1'099'996, 4));
  expect_gathered(shuffle(772, 2'781'992, 8));
  expect_gathered(shuffle(22'000, 99'997, 3));
}

TEST_F(InplaceGather, LateRowsOfATallMatrix) { expect_gathered(shuffle(7, 10'000'000'000, 300)); }

// 49, 103 and 107 are among the widths whose reciprocals round badly.
TEST_F(InplaceGather, ManyWidths) {
  auto widths = harness::edge_sizes(1, 2100, {kGatherThreads, kBytesPerBlock});
  widths.insert(widths.end(), {49, 103, 107});
  for (const int columns : widths) {
    for (const std::int64_t row : {std::int64_t{2}, harness::kTwoTo31 / columns,
                                   harness::kTwoTo32 / columns, harness::kTwoTo32}) {
      expect_gathered(shuffle(columns, row - 1, 3));
    }
  }
}

TEST_F(InplaceGather, AnyMap) {
  expect_gathered({50, 0, {2, 2, 0, 2, 1}});
  expect_gathered({50, 100, {100, 101, 106, 100, 102, 105, 106}}, 2);
  expect_gathered({50, 100, {101, 100}}, 1);
}

TEST_F(InplaceGather, RepeatedCalls) {
  const Gather gather = shuffle(37, 0, 10);
  Buffers buffers(gather);
  buffers.matrix.fill_bytes(1);
  harness::expect_no_growth(gather.name(), [&] { buffers.run(gather); });
}

struct Coverage {
  std::vector<harness::LaunchRecord> launches;
  std::int64_t last_byte = -1;  // Of those that were compared.
};

// The bytes that should end up last are random. The others are alike, so the host needs no
// gigabytes.
Coverage expect_sample_gathered(const Gather& gather,
                                const std::vector<uint3>& reported_blocks = {}) {
  constexpr std::uint8_t kFiller = 1;
  const auto tail = harness::random_values<std::uint8_t>(256 << 10, 2, 254);
  const std::int64_t tail_begin = gather.bytes() - static_cast<std::int64_t>(tail.size());
  Buffers buffers(gather);
  buffers.matrix.fill_bytes(kFiller);
  for (std::int64_t i = tail_begin; i < gather.bytes();) {
    const std::int64_t rest_of_row = gather.columns - i % gather.columns;
    const auto piece = tail.begin() + (i - tail_begin);
    buffers.matrix.upload({piece, piece + rest_of_row}, gather.source_of_byte(i));
    i += rest_of_row;
  }

  Coverage coverage;
  const harness::Sample sample(gather.name(), reported_blocks, [&] {
    coverage.launches = harness::calls_made_by([&] { buffers.run(gather); }).launches;
  });

  const auto expected = [&](std::int64_t i) {
    coverage.last_byte = std::max(coverage.last_byte, i);
    return i < tail_begin ? kFiller : tail[i - tail_begin];
  };
  harness::expect_right(sample.compare(buffers.matrix, expected,
                                       [&](std::int64_t i) { return gather.name_of_byte(i); }));
  return coverage;
}

TEST_F(InplaceGather, LargeAsReported) {
  expect_sample_gathered(shuffle(772, 0, 2'782'000), {{1'048'576, 0, 0}});
}

TEST_F(InplaceGather, LargeNumberOfRows) {
  expect_gathered(shuffle(1, 0, harness::kGridLimit + 2));
}

TEST_F(InplaceGather, LargeRows) { expect_sample_gathered(shuffle(999'999'997, 150, 4)); }

TEST_F(InplaceGather, LargeRangeInOneCall) {
  const Gather gather = shuffle(22'000, 0, 400'000);
  const auto [launches, last_byte] = expect_sample_gathered(gather);
  if (last_byte >= harness::kTwoTo32) return;

  // Blocks with little work each are sampled whole, and from all over the matrix.
  std::int64_t blocks = 0;
  for (const harness::LaunchRecord& launch : launches) blocks += launch.blocks();
  if (launches.size() == 1 && blocks >= gather.rows()) {
    ADD_FAILURE() << gather.name() << ": the last rows were never gathered";
  } else if (last_byte >= harness::kTwoTo31 ||
             (launches.size() > 1 && blocks > harness::kGridLimit)) {
    harness::remark(
        "With these launches the sample did not get to the last rows of a large range, so they "
        "were not judged. A check on a GPU runs them all.");
  } else {
    harness::cannot_judge(text(gather.name(),
                               ": each block has so much work that the simulator cannot follow it "
                               "as far as the reported failure"));
  }
}

}  // namespace
