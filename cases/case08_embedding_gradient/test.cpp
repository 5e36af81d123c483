#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using EmbeddingGradient = harness::DeviceTest;

void expect_gradient(int rows, int columns, const std::vector<int>& token_ids) {
  const int tokens = static_cast<int>(token_ids.size());
  const std::string input = harness::text(rows, " x ", columns, " table, batch of ", tokens);
  const auto gradient = harness::random_values(tokens * columns, 0.5F, 2.0F);
  std::vector<float> expected(rows * columns);
  for (int token = 0; token < tokens; ++token) {
    for (int column = 0; column < columns; ++column) {
      expected[token_ids[token] * columns + column] += gradient[token * columns + column];
    }
  }

  const harness::DeviceBuffer device_ids(token_ids);
  const harness::DeviceBuffer device_gradient(gradient);
  const auto table = harness::DeviceBuffer<float>::poisoned(expected.size());
  embedding_gradient({rows, columns, tokens}, device_ids.data(), device_gradient.data(),
                     table.data());
  harness::finish("computing the gradient of a " + input);

  const auto describe = [&](std::size_t i) {
    return harness::text("row ", i / columns, ", column ", i % columns);
  };
  harness::expect_matches(input, table.download(), expected, describe, {0, 1e-5});
}

TEST_F(EmbeddingGradient, RepeatedTokens) {
  expect_gradient(50, 70, harness::random_values(40, 0, 49));
  expect_gradient(1, 1, {0, 0, 0});
}

TEST_F(EmbeddingGradient, FullVocabulary) { expect_gradient(131100, 1, {131099}); }

}  // namespace
