#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::random_values;
using harness::text;
using EmbeddingGradient = harness::DeviceTest;

// Odd numbers of quarters: none is zero, and their sums are exact in any order.
std::vector<float> random_gradient(int count) {
  std::vector<float> gradient;
  for (const int n : random_values(count, -20, 19)) gradient.push_back((2 * n + 1) / 4.0F);
  return gradient;
}

std::string name_of(EmbeddingShape shape) {
  return text(shape.rows, " x ", shape.columns, " table, batch of ", shape.tokens);
}

auto cell_names(int columns) {
  return [=](std::size_t i) { return text("row ", i / columns, ", column ", i % columns); };
}

void expect_gradient(int rows, int columns, const std::vector<int>& token_ids) {
  const EmbeddingShape shape{rows, columns, static_cast<int>(token_ids.size())};
  const auto gradient = random_gradient(shape.tokens * columns);
  std::vector<float> expected(rows * columns);
  for (int token = 0; token < shape.tokens; ++token) {
    for (int column = 0; column < columns; ++column) {
      expected[token_ids[token] * columns + column] += gradient[token * columns + column];
    }
  }

  const DeviceBuffer device_ids(token_ids);
  const DeviceBuffer device_gradient(gradient);
  const auto table = DeviceBuffer<float>::poisoned(expected.size());
  embedding_gradient(shape, device_ids.data(), device_gradient.data(), table.data());
  harness::finish("computing the gradient of a " + name_of(shape));
  harness::expect_matches(name_of(shape), table.download(), expected, cell_names(columns));
}

// A sample's comparison cannot see a row that no block visits. But of one launch of so many short
// blocks, even a sample writes something in each part of the table.
void expect_last_rows_reached(EmbeddingShape shape, const DeviceBuffer<float>& table,
                              const std::vector<harness::LaunchRecord>& launches) {
  if (shape.columns != 1 || launches.size() != 1) return;
  if (!launches[0].has_many_blocks()) return;
  const int last_rows = shape.rows / 10;
  constexpr int kPiece = 100'000;
  for (int end = shape.rows; end > shape.rows - last_rows; end -= kPiece) {
    const std::vector<float> piece = table.download(end - kPiece, kPiece);
    if (!std::all_of(piece.begin(), piece.end(), harness::is_poison<float>)) return;
  }
  FAIL() << name_of(shape) << ": none of the last " << last_rows << " rows was written";
}

// `expected(i)` gives element i of the table's gradient.
template <typename Expected>
void expect_sampled_gradient(EmbeddingShape shape, const std::vector<int>& token_ids,
                             const DeviceBuffer<float>& gradient, Expected expected) {
  const DeviceBuffer device_ids(token_ids);
  const auto table = DeviceBuffer<float>::poisoned(std::size_t(shape.rows) * shape.columns);
  harness::Calls calls;
  const harness::Sample sample("a " + name_of(shape), {}, [&] {
    calls = harness::calls_made_by(
        [&] { embedding_gradient(shape, device_ids.data(), gradient.data(), table.data()); });
  });
  harness::expect_right(sample.compare(table, expected, cell_names(shape.columns)));
  expect_last_rows_reached(shape, table, calls.launches);
}

TEST_F(EmbeddingGradient, RepeatedTokens) {
  harness::under_load("repeated tokens", [] {
    expect_gradient(50, 70, random_values(40, 0, 49));
    expect_gradient(1, 1, {0, 0, 0});
  });
}

TEST_F(EmbeddingGradient, EdgeShapes) {
  for (const int size : harness::edge_sizes(1, 1025, {128, 256})) {
    expect_gradient(size, 3, {size - 1, 0, size / 2});
    expect_gradient(3, size, {2, 0, 2});
    expect_gradient(3, 2, random_values(size, 0, 2));
  }
}

TEST_F(EmbeddingGradient, ManySteps) {
  const DeviceBuffer token_ids(std::vector<int>{1, 0});
  const DeviceBuffer gradient(random_gradient(2 * 5));
  const auto table = DeviceBuffer<float>::poisoned(3 * 5);
  harness::expect_no_growth("a " + name_of({3, 5, 2}), [&] {
    embedding_gradient({3, 5, 2}, token_ids.data(), gradient.data(), table.data());
  });
}

TEST_F(EmbeddingGradient, FullVocabulary) { expect_gradient(65'536, 1, {65'535}); }

TEST_F(EmbeddingGradient, LargeAsReported) { expect_gradient(70'000, 1, {0, 0, 0, 0}); }

TEST_F(EmbeddingGradient, LargeBatch) { expect_gradient(1, 1, std::vector<int>(65'537, 0)); }

// One token names the first row, and one the last.
void expect_ends_of_table(int rows, int columns) {
  const auto gradient = random_gradient(2 * columns);
  const auto expected = [&](std::size_t i) {
    const std::size_t row = i / columns;
    if (row == 0) return gradient[i];
    return row + 1 == std::size_t(rows) ? gradient[columns + i % columns] : 0.0F;
  };
  expect_sampled_gradient({rows, columns, 2}, {0, rows - 1}, DeviceBuffer(gradient), expected);
}

TEST_F(EmbeddingGradient, LargeVocabulary) { expect_ends_of_table(5'000'000, 1); }

TEST_F(EmbeddingGradient, LargestVocabulary) { expect_ends_of_table(100'000'000, 1); }

// 2^32 + 24 elements, so the last block's lie just past 2^32.
TEST_F(EmbeddingGradient, LargeTable) { expect_ends_of_table(9505, 451'864); }

// With so few elements in the batch, a fix that clears the table and scatters into it runs whole.
TEST_F(EmbeddingGradient, LargeTableOfShortRows) { expect_ends_of_table(4'300'000, 1000); }

// The last token lies past element 2^32. Only it and the first have a gradient, at their two ends.
TEST_F(EmbeddingGradient, LargestRows) {
  constexpr int kColumns = 1'000'000;
  constexpr std::size_t kTokens = 4296;
  constexpr std::size_t kEnd = 1000;
  const auto end = random_gradient(kEnd);
  auto gradient = DeviceBuffer<float>::uninitialized(kTokens * kColumns);
  gradient.fill_bytes(0);
  for (const std::size_t token : {std::size_t{0}, kTokens - 1}) {
    gradient.upload(end, token * kColumns);
    gradient.upload(end, (token + 1) * kColumns - kEnd);
  }
  expect_sampled_gradient({1, kColumns, kTokens}, std::vector<int>(kTokens, 0), gradient,
                          [&](std::size_t i) {
                            const bool is_at_an_end = i < kEnd || i >= kColumns - kEnd;
                            return is_at_an_end ? 2 * end[i % kEnd] : 0.0F;
                          });
}

}  // namespace
