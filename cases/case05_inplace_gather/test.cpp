#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using InplaceGather = harness::DeviceTest;

// Only the rows that the call reorders are backed with memory.
void expect_gathered(std::int64_t columns, std::int64_t first_row, std::int64_t rows) {
  const auto values = harness::random_values<std::uint8_t>(rows * columns, 0, 254);
  auto sources = harness::random_permutation<std::int64_t>(rows);
  std::vector<std::uint8_t> expected;
  for (std::int64_t& source : sources) {
    const auto row = values.begin() + source * columns;
    expected.insert(expected.end(), row, row + columns);
    source += first_row;
  }
  const DeviceBuffer matrix(values);
  const auto scratch = DeviceBuffer<std::uint8_t>::poisoned(values.size());
  const DeviceBuffer map(sources);
  const auto what =
      text("rows ", first_row, " to ", first_row + rows - 1, " of ", columns, " columns");

  harness::check(gather_rows({matrix.array_starting_before(first_row * columns), columns},
                             scratch.array_starting_before(first_row * columns),
                             map.array_starting_before(first_row), first_row, first_row + rows),
                 "gathering " + what);
  harness::finish("gathering " + what);

  const auto describe = [&](std::int64_t i) {
    return text("row ", first_row + i / columns, " (from row ", sources[i / columns], "), column ",
                i % columns);
  };
  harness::expect_matches(what, matrix.download(), expected, describe);
}

TEST_F(InplaceGather, SmallMatrices) {
  expect_gathered(37, 0, 200);
  expect_gathered(1, 0, 300);
  expect_gathered(64, 5, 40);
  expect_gathered(2000, 0, 5);
}

TEST_F(InplaceGather, LateRowsOfALargeMatrix) {
  expect_gathered(772, 2'781'708, 12);
  expect_gathered(63, 35'763'430, 48);
  expect_gathered(772, 5'563'424, 12);
  expect_gathered(772, 9'890'534, 12);
}

TEST_F(InplaceGather, LateRowsOfATallMatrix) { expect_gathered(7, 10'000'000'000, 300); }

}  // namespace
