#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using TensorCoreGemm = harness::DeviceTest;

constexpr int kLongestSide = 16'384;

void expect_product(int m, int n, int k, float alpha = 2, float beta = -0.5f) {
  harness::expect_right(Gemm(m, n, k, alpha, beta).run_and_compare());
}

TEST_F(TensorCoreGemm, FirstSizes) {
  for (const int side : {16, 48, 64}) expect_product(side, side, side);
}

TEST_F(TensorCoreGemm, AsReported) { expect_product(32, 16, 64, 1, 0); }

TEST_F(TensorCoreGemm, EachSizeInTurn) {
  for (const int size : {256, 32, 48, 64, 80, 144}) {
    expect_product(size, 16, 16);
    expect_product(16, size, 16);
    expect_product(16, 16, size);
  }
}

TEST_F(TensorCoreGemm, ManyShapes) {
  harness::Random random(1);
  for (int i = 0; i < 6; ++i) {
    const int m = 16 * random.between(1, 6);
    const int n = 16 * random.between(1, 6);
    const int k = 16 * random.between(1, 6);
    expect_product(m, n, k, 0.25f, 1);
  }
}

TEST_F(TensorCoreGemm, RepeatedCalls) {
  const Gemm product(32, 32, 32);
  harness::expect_no_growth(product.name(), [&] { product.run(); });
}

TEST_F(TensorCoreGemm, LargestSides) {
  expect_product(kLongestSide, 16, 16);
  expect_product(16, kLongestSide, 16);
  expect_product(16, 16, kLongestSide);
}

}  // namespace
