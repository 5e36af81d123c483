#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using MatrixVector = harness::DeviceTest;

constexpr float kScale = 0.125F;

// What the rest of a wider output holds, before and after.
constexpr float kOtherData = 12345.0F;

// The last rows of the matrix are random. In a large one, the weights before them are all 1, so
// the host needs no gigabytes.
class Product {
 public:
  Product(int rows, int columns, int batch, int stride)
      : rows_(rows),
        columns_(columns),
        batch_(batch),
        stride_(stride),
        stored_rows_((rows + kTileRows - 1) / kTileRows * kTileRows),
        first_random_row_(std::max<std::int64_t>(stored_rows_ - 500'000 / columns, 0)),
        weights_(harness::random_values<std::int8_t>((stored_rows_ - first_random_row_) * columns,
                                                     -128, 127)),
        vectors_(harness::random_values(batch * columns, -1.0F, 1.0F, 2)),
        device_weights_(DeviceBuffer<std::int8_t>::uninitialized(stored_rows_ * columns)),
        device_vectors_(vectors_),
        output_(DeviceBuffer<float>::poisoned((batch - 1) * stride + rows)) {
    device_weights_.fill_bytes(1);
    device_weights_.upload(weights_, first_random_row_ * columns);
    for (int vector = 0; vector < batch - 1; ++vector) {
      output_.upload(std::vector<float>(stride - rows, kOtherData), vector * stride + rows);
    }
  }

  const DeviceBuffer<float>& output() const { return output_; }
  harness::Tolerance tolerance() const { return {1e-3 + 1e-5 * columns_, 1e-5}; }

  void run() const {
    multiply({device_weights_.data(), kScale, rows_, columns_}, device_vectors_.data(), batch_,
             output_.data(), stride_);
  }

  std::string name() const {
    return text(rows_, " x ", columns_, " matrix, batch ", batch_, ", output stride ", stride_);
  }

  std::string name_of_output(std::int64_t i) const {
    return text("vector ", i / stride_, i % stride_ < rows_ ? ", row " : ", outside the slice at ",
                i % stride_);
  }

  float expected(std::int64_t i) const {
    if (i % stride_ >= rows_) return kOtherData;
    const std::int64_t random_row = i % stride_ - first_random_row_;
    const float* const vector = &vectors_[i / stride_ * columns_];
    double sum = 0;
    for (int column = 0; column < columns_; ++column) {
      sum +=
          (random_row < 0 ? 1 : weights_[random_row * columns_ + column]) * double{vector[column]};
    }
    return static_cast<float>(kScale * sum);
  }

 private:
  int rows_;
  int columns_;
  int batch_;
  int stride_;
  std::int64_t stored_rows_;
  std::int64_t first_random_row_;
  std::vector<std::int8_t> weights_;
  std::vector<float> vectors_;
  DeviceBuffer<std::int8_t> device_weights_;
  DeviceBuffer<float> device_vectors_;
  DeviceBuffer<float> output_;
};

void expect_product(int rows, int columns, int batch, int stride) {
  const Product product(rows, columns, batch, stride);
  product.run();
  harness::finish("multiplying a " + product.name());

  std::vector<float> expected(product.output().size());
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = product.expected(i);
  harness::expect_matches(
      product.name(), product.output().download(), expected,
      [&](std::size_t i) { return product.name_of_output(i); }, product.tolerance());
}

void expect_sample_of_product(int rows, int columns, int batch,
                              const std::vector<uint3>& reported_blocks = {}) {
  const Product product(rows, columns, batch, rows);
  const harness::Sample sample("a " + product.name(), reported_blocks, [&] { product.run(); });
  harness::expect_right(sample.compare_to_end(
      product.output(), [&](std::size_t i) { return product.expected(i); },
      [&](std::size_t i) { return product.name_of_output(i); }, product.tolerance()));
}

TEST_F(MatrixVector, OneVector) { expect_product(64, 96, 1, 64); }

TEST_F(MatrixVector, BatchesOfManyShapes) {
  expect_product(18, 40, 3, 18);
  expect_product(65, 128, 1, 65);
  expect_product(131, 70, 5, 131);
  expect_product(3, 7, 2, 3);
  expect_product(1, 1, 1, 1);
}

TEST_F(MatrixVector, SliceOfAWiderOutput) {
  expect_product(24, 64, 4, 40);
  expect_product(37, 64, 4, 50);
  expect_product(1, 64, 4, 2);
}

TEST_F(MatrixVector, EachSizeInTurn) {
  harness::Random random(1);
  for (const int size : harness::edge_sizes(1, 130, {4, kTileRows, 64})) {
    expect_product(size, random.between(1, 70), 2, size + random.between(0, 2));
    expect_product(5, size, 2, 5);
    expect_product(3, random.between(1, 70), size, 4);
  }
}

TEST_F(MatrixVector, RepeatedCalls) {
  const Product product(5, 40, 2, 5);
  harness::expect_no_growth("a " + product.name(), [&] { product.run(); });
}

TEST_F(MatrixVector, LargeAsReported) {
  expect_sample_of_product(51'865, 1024, 5, {{25'932, 0, 0}});
}

TEST_F(MatrixVector, LargeMatrix) { expect_sample_of_product(1'100'001, 4099, 1); }

TEST_F(MatrixVector, LargeBatch) { expect_sample_of_product(3, 2, harness::kGridLimit + 2); }

}  // namespace
