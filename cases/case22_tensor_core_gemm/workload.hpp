#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// Small whole numbers, which a half holds exactly, and whose sums are exact in any order.
inline std::vector<int> whole_numbers(std::size_t count, std::uint64_t seed) {
  return harness::random_values(count, -3, 4, seed);
}

inline std::vector<__half> as_halves(const std::vector<int>& numbers) {
  std::vector<__half> halves;
  halves.reserve(numbers.size());
  for (const int number : numbers) halves.push_back(__float2half(static_cast<float>(number)));
  return halves;
}

// One call's matrices, on the host and on the device.
struct Gemm {
  Gemm(int m, int n, int k, float alpha = 1, float beta = 0)
      : m(m), n(n), k(k), alpha(alpha), beta(beta) {}

  std::string name() const {
    return harness::text("m = ", m, ", n = ", n, ", k = ", k, ", alpha = ", alpha,
                         ", beta = ", beta);
  }

  void run() const {
    gemm(device_a.data(), device_b.data(), device_c.data(), m, n, k, alpha, beta);
  }

  float expected(std::size_t i) const {
    const int* row = &a[i / n * k];
    const int* column = &b[i % n * k];
    int sum = 0;
    for (int j = 0; j < k; ++j) sum += row[j] * column[j];
    return alpha * static_cast<float>(sum) + beta * static_cast<float>(c[i]);
  }

  harness::Outcome run_and_compare() const {
    run();
    harness::finish("multiplying with " + name());
    std::vector<float> reference(c.size());
    for (std::size_t i = 0; i < reference.size(); ++i) reference[i] = expected(i);
    const auto describe = [&](std::size_t i) { return "c" + harness::tuple(i / n, i % n); };
    return {name(), harness::differences(device_c.download(), reference, describe)};
  }

  int m;
  int n;
  int k;
  float alpha;
  float beta;
  std::vector<int> a = whole_numbers(m * k, 1);
  std::vector<int> b = whole_numbers(k * n, 2);
  std::vector<int> c = whole_numbers(m * n, 3);
  harness::DeviceBuffer<__half> device_a{as_halves(a)};
  harness::DeviceBuffer<__half> device_b{as_halves(b)};
  harness::DeviceBuffer<float> device_c{std::vector<float>(c.begin(), c.end())};
};
