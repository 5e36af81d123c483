#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// Small whole numbers, so that sums are exact in any order. They repeat after a prime count, which
// makes a large matrix cheap.
inline std::vector<float> whole_numbers(std::size_t count, std::uint64_t seed) {
  constexpr std::size_t kPeriod = 10'007;
  const std::vector<int> drawn = harness::random_values(std::min(count, kPeriod), -4, 4, seed);
  const std::vector<float> period(drawn.begin(), drawn.end());
  std::vector<float> values;
  values.reserve(count + period.size());
  while (values.size() < count) values.insert(values.end(), period.begin(), period.end());
  values.resize(count);
  return values;
}

// Two matrices on the device, with room for their product.
struct Product {
  Product(int m, int n, int k) : m(m), n(n), k(k) {}

  std::string name() const { return harness::text("m = ", m, ", n = ", n, ", k = ", k); }
  std::string name_of(std::size_t i) const { return "c" + harness::tuple(i / n, i % n); }
  void run() const { matmul(device_a.data(), device_b.data(), c.data(), m, n, k); }

  float expected(std::size_t i) const {
    const float* row = &a[i / n * k];
    const float* column = &b[i % n];
    float sum = 0;
    for (int j = 0; j < k; ++j) sum += row[j] * column[j * n];
    return sum;
  }

  harness::Outcome run_and_compare() const {
    run();
    harness::finish("multiplying with " + name());
    std::vector<float> reference(c.size());
    for (std::size_t i = 0; i < reference.size(); ++i) reference[i] = expected(i);
    const auto describe = [&](std::size_t i) { return name_of(i); };
    return {name(), harness::differences(c.download(), reference, describe)};
  }

  int m;
  int n;
  int k;
  std::vector<float> a = whole_numbers(m * k, 1);
  std::vector<float> b = whole_numbers(k * n, 2);
  harness::DeviceBuffer<float> device_a{a};
  harness::DeviceBuffer<float> device_b{b};
  harness::DeviceBuffer<float> c = harness::DeviceBuffer<float>::poisoned(m * n);
};
