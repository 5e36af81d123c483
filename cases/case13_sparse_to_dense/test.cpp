#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using SparseToDense = harness::DeviceTest;

void expect_dense(int columns, const std::vector<int>& row_offsets,
                  const std::vector<int>& column_indices) {
  const int rows = static_cast<int>(row_offsets.size()) - 1;
  const int entries = row_offsets.back();
  const std::string input = harness::text(rows, " x ", columns, " matrix of ", entries, " entries");
  // All positive, so that no two mistakes can cancel.
  const auto values = harness::random_values(entries, 1, 99);
  std::vector<int> expected(rows * columns);
  for (int row = 0; row < rows; ++row) {
    for (int entry = row_offsets[row]; entry < row_offsets[row + 1]; ++entry) {
      expected[row * columns + column_indices[entry]] += values[entry];
    }
  }

  const harness::DeviceBuffer device_offsets(row_offsets);
  const harness::DeviceBuffer device_indices(column_indices);
  const harness::DeviceBuffer device_values(values);
  const auto dense = harness::DeviceBuffer<int>::poisoned(expected.size());
  sparse_to_dense(
      {rows, columns, entries, device_offsets.data(), device_indices.data(), device_values.data()},
      dense.data());
  harness::finish("converting a " + input);

  harness::expect_matches(input, dense.download(), expected, [&](std::size_t i) {
    return "cell " + harness::tuple(i / columns, i % columns);
  });
}

TEST_F(SparseToDense, CanonicalMatrices) {
  expect_dense(5, {0, 2, 2, 5, 6, 6}, {0, 3, 1, 2, 4, 0});
  expect_dense(3, {0, 0, 0}, {});
}

TEST_F(SparseToDense, ReportedMatrix) { expect_dense(2, {0, 2, 5}, {1, 0, 0, 1, 1}); }

TEST_F(SparseToDense, AssembledMatrix) {
  expect_dense(7, {0, 40, 40, 4000, 4100, 6001}, harness::random_values(6001, 0, 6, 2));
}

}  // namespace
