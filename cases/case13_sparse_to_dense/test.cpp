#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::random_values;
using SparseToDense = harness::DeviceTest;

// A sparse matrix on the device, with room for its dense form.
class Matrix {
 public:
  Matrix(int columns, const std::vector<int>& row_offsets, const std::vector<int>& column_indices,
         const std::vector<int>& values)
      : rows_(static_cast<int>(row_offsets.size()) - 1),
        columns_(columns),
        entries_(row_offsets.back()),
        row_offsets_(row_offsets),
        column_indices_(column_indices),
        values_(values),
        dense_(DeviceBuffer<int>::poisoned(std::size_t(rows_) * columns)) {
    for (int row = 0; row < rows_; ++row) {
      for (int entry = row_offsets[row]; entry < row_offsets[row + 1]; ++entry) {
        sums_[std::size_t(row) * columns + column_indices[entry]] += values[entry];
      }
    }
  }

  std::string name() const {
    return harness::text("a ", rows_, " x ", columns_, " matrix of ", entries_, " entries");
  }

  void convert() const {
    sparse_to_dense(
        {rows_, columns_, entries_, row_offsets_.data(), column_indices_.data(), values_.data()},
        dense_.data());
  }

  void expect_converted() const {
    convert();
    harness::finish("converting " + name());
    std::vector<int> expected(dense_.size());
    for (const auto [cell, sum] : sums_) expected[cell] = sum;
    harness::expect_matches(name(), dense_.download(), expected,
                            [&](std::size_t cell) { return name_of(cell); });
  }

  void expect_sample_converted() const {
    const harness::Sample sample(name(), {}, [&] { convert(); });
    const auto expected = [&](std::size_t cell) { return sums_.count(cell) ? sums_.at(cell) : 0; };
    harness::expect_right(
        sample.compare(dense_, expected, [&](std::size_t cell) { return name_of(cell); }));
  }

 private:
  std::string name_of(std::size_t cell) const {
    return "cell " + harness::tuple(cell / columns_, cell % columns_);
  }

  int rows_;
  int columns_;
  int entries_;
  DeviceBuffer<int> row_offsets_;
  DeviceBuffer<int> column_indices_;
  DeviceBuffer<int> values_;
  DeviceBuffer<int> dense_;
  std::map<std::size_t, int> sums_;
};

// Its values are all positive, so that no two mistakes can cancel.
Matrix random_matrix(int rows, int columns, int entries) {
  std::vector<int> offsets = random_values(rows - 1, 0, entries, entries);
  offsets.insert(offsets.end(), {0, entries});
  std::sort(offsets.begin(), offsets.end());
  return {columns, offsets, random_values(entries, 0, columns - 1, 2),
          random_values(entries, 1, 99)};
}

TEST_F(SparseToDense, CanonicalMatrices) {
  Matrix(5, {0, 2, 2, 5, 6, 6}, {0, 3, 1, 2, 4, 0}, {7, -1, 0, 4, 9, 2}).expect_converted();
  Matrix(3, {0, 0, 0}, {}, {}).expect_converted();
}

TEST_F(SparseToDense, AsReported) {
  Matrix(2, {0, 2, 5}, {1, 0, 0, 1, 1}, {1, 2, 3, 40, 500}).expect_converted();
}

TEST_F(SparseToDense, WideRangeOfValues) {
  Matrix(2, {0, 5}, {0, 1, 0, 1, 0}, {1'000'000'001, -5, 3, 5, -2'000'000'000}).expect_converted();
}

TEST_F(SparseToDense, EdgeShapes) {
  for (const int size : harness::edge_sizes(1, 1025, {128, 256})) {
    random_matrix(size, 3, 200).expect_converted();
    random_matrix(3, size, 200).expect_converted();
    random_matrix(1, 1, size).expect_converted();
  }
}

TEST_F(SparseToDense, AssembledMatrix) { random_matrix(5, 7, 6001).expect_converted(); }

// The first and last entries name one cell, and no two others do.
TEST_F(SparseToDense, LongRow) {
  std::vector<int> columns = harness::random_permutation<int>(3000);
  columns.push_back(columns.front());
  Matrix(3000, {0, 3001}, columns, random_values(3001, 1, 99)).expect_converted();
}

// Any number of entries may name one cell.
TEST_F(SparseToDense, CrowdedCell) {
  const Matrix matrix = random_matrix(1, 1, 300);
  harness::under_load(matrix.name(), [&] { matrix.expect_converted(); });
}

TEST_F(SparseToDense, RepeatedMatrix) {
  const Matrix matrix = random_matrix(3, 4, 20);
  harness::expect_no_growth(matrix.name(), [&] { matrix.convert(); });
}

TEST_F(SparseToDense, LargeNumberOfRows) {
  const Matrix matrix = random_matrix(65'537, 2, 200'003);
  const harness::Calls calls = harness::calls_made_by([&] { matrix.expect_converted(); });
  std::int64_t threads = 0;
  for (const harness::LaunchRecord& launch : calls.launches) {
    threads = std::max(threads, launch.blocks() * launch.threads_a_block());
  }
  if (threads <= 32) {
    harness::remark(harness::text("At most one warp of the GPU works on ", matrix.name(),
                                  ". That avoids the race by giving up nearly all the speed."));
  }
}

// More than 2^32 cells, with entries in the first and last rows.
TEST_F(SparseToDense, LargeNumberOfCells) {
  constexpr int kSide = 65'600;
  std::vector<int> offsets(kSide + 1, 2);
  offsets.front() = 0;
  offsets.back() = 5;
  Matrix(kSide, offsets, {3, 0, kSide - 1, 0, kSide - 1}, {1, 2, 3, 40, 500})
      .expect_sample_converted();
}

// 2^20 rows of 127 entries, in one column. A sample cannot compare sums. But of one launch of so
// many short blocks, even a sample adds something to each part of the matrix.
TEST_F(SparseToDense, LargeNumberOfEntries) {
  constexpr int kRows = 1 << 20;
  constexpr int kLength = 127;
  constexpr int kEntries = kRows * kLength;
  std::vector<int> offsets(kRows + 1);
  for (int row = 0; row <= kRows; ++row) offsets[row] = row * kLength;
  const DeviceBuffer row_offsets(offsets);
  auto columns = DeviceBuffer<int>::uninitialized(kEntries);
  auto values = DeviceBuffer<int>::uninitialized(kEntries);
  columns.fill_bytes(0);
  values.fill_bytes(1);
  const auto dense = DeviceBuffer<int>::poisoned(kRows);
  const auto input = harness::text("a ", kRows, " x 1 matrix of ", kEntries, " entries");
  harness::Calls calls;
  const harness::Sample sample(input, {}, [&] {
    calls = harness::calls_made_by([&] {
      sparse_to_dense({kRows, 1, kEntries, row_offsets.data(), columns.data(), values.data()},
                      dense.data());
    });
  });
  if (calls.launches.size() != 1 || !calls.launches[0].has_many_blocks()) return;
  const std::vector<int> last_rows = dense.download(kRows - kRows / 10, kRows / 10);
  if (std::none_of(last_rows.begin(), last_rows.end(), [](int sum) { return sum > 0; })) {
    ADD_FAILURE() << input << ": no block reaches the last entries";
  }
}

}  // namespace
