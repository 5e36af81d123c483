#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using MatrixVector = harness::DeviceTest;

// What the rest of a wider output holds, before and after.
constexpr float kOtherData = 12345.0F;

void expect_product(int rows, int columns, int batch, int stride) {
  const std::string input =
      harness::text(rows, " x ", columns, " matrix, batch ", batch, ", output stride ", stride);
  constexpr float kScale = 0.125F;
  const int stored_rows = (rows + kTileRows - 1) / kTileRows * kTileRows;
  const auto weights = harness::random_values<std::int8_t>(stored_rows * columns, -127, 127);
  const auto vectors = harness::random_values(batch * columns, -1.0F, 1.0F, 2);

  std::vector<float> expected((batch - 1) * stride + rows, kOtherData);
  auto output = harness::DeviceBuffer<float>::poisoned(expected.size());
  for (int vector = 0; vector < batch; ++vector) {
    if (vector > 0)
      output.upload(std::vector<float>(stride - rows, kOtherData), (vector - 1) * stride + rows);
    for (int row = 0; row < rows; ++row) {
      double sum = 0;
      for (int column = 0; column < columns; ++column) {
        sum += weights[row * columns + column] * double{vectors[vector * columns + column]};
      }
      expected[vector * stride + row] = static_cast<float>(kScale * sum);
    }
  }

  const harness::DeviceBuffer device_weights(weights);
  const harness::DeviceBuffer device_vectors(vectors);
  multiply({device_weights.data(), kScale, rows, columns}, device_vectors.data(), batch,
           output.data(), stride);
  harness::finish("multiplying a " + input);

  const auto describe = [&](std::size_t i) {
    const int position = static_cast<int>(i) % stride;
    return harness::text("vector ", i / stride,
                         position < rows ? ", row " : ", outside the slice at ", position);
  };
  harness::expect_matches(input, output.download(), expected, describe, {1e-3, 1e-5});
}

TEST_F(MatrixVector, OneVector) { expect_product(64, 96, 1, 64); }

TEST_F(MatrixVector, BatchesOfManyShapes) {
  expect_product(18, 40, 3, 18);
  expect_product(65, 128, 1, 65);
  expect_product(131, 70, 5, 131);
  expect_product(3, 7, 2, 3);
}

TEST_F(MatrixVector, SliceOfAWiderOutput) {
  expect_product(24, 64, 4, 40);
  expect_product(37, 64, 4, 50);
}

}  // namespace
