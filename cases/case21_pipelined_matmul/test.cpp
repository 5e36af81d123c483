#include <cstddef>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using PipelinedMatmul = harness::DeviceTest;

constexpr int kLongestSide = 16'384;

void expect_product(int m, int n, int k) {
  harness::expect_right(Product(m, n, k).run_and_compare());
}

void expect_sample_of_product(int m, int n, int k) {
  const Product product(m, n, k);
  const harness::Sample sample(product.name(), {}, [&] { product.run(); });
  harness::expect_right(sample.compare_to_end(
      product.c, [&](std::size_t i) { return product.expected(i); },
      [&](std::size_t i) { return product.name_of(i); }));
}

TEST_F(PipelinedMatmul, OneTile) { expect_product(32, 32, 32); }

TEST_F(PipelinedMatmul, SeveralTiles) { expect_product(64, 64, 160); }

TEST_F(PipelinedMatmul, ManyDepths) {
  for (const int k : {4, 28, 36, 64, 68, 96, 128, 132, 192, 224, 256}) expect_product(32, 32, k);
}

TEST_F(PipelinedMatmul, ManyShapes) {
  harness::Random random(1);
  for (const int size : harness::edge_sizes(1, 40, {8, 16}, 1)) {
    expect_product(size, 4 * random.between(1, 8), 4 * random.between(1, 16));
    expect_product(random.between(1, 32), 4 * size, 4 * random.between(1, 8));
  }
}

TEST_F(PipelinedMatmul, RepeatedCalls) {
  const Product product(20, 20, 20);
  harness::expect_no_growth(product.name(), [&] { product.run(); });
}

TEST_F(PipelinedMatmul, LargeAsReported) {
  expect_sample_of_product(1024, 2048, 4096);
  expect_product(32, 32, 4096);  // The sample cuts its blocks short, so this runs one to its end.
}

TEST_F(PipelinedMatmul, LargestSides) {
  expect_product(kLongestSide, 4, 4);
  expect_product(1, kLongestSide, 4);
  expect_product(2, 4, kLongestSide);
}

}  // namespace
