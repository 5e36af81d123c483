#pragma once

#include <numeric>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

struct Workload {
  std::size_t heads = 2;
  std::size_t kv_heads = 1;
  std::size_t queries = 16;
  std::size_t keys = 16;
  std::size_t head_size = 16;
  bool deterministic = true;
  bool scaled = false;
  bool caching = true;
  // Inputs are whole numbers up to this size. Keep each head's share below 2^24, so that it is
  // exact and the only rounding is in the sum of the shares.
  int magnitude = 8;
};

// One product's buffers, and its gradient as the CPU computes it.
class ProductData {
 public:
  ProductData(const Workload& load, const std::vector<float>& scales, std::uint64_t seed)
      : weights_(whole_numbers(load, load.keys, seed)),
        rows_(whole_numbers(load, load.head_size, seed + 1)),
        gradient_(Buffer::poisoned(load.kv_heads * load.keys * load.head_size)) {
    const auto weights = weights_.download();
    const auto rows = rows_.download();
    const std::size_t plane = load.keys * load.head_size;
    std::vector<double> sums(gradient_.size());
    for (std::size_t row = 0; row < load.heads * load.queries; ++row) {
      const std::size_t head = row / load.queries;
      for (std::size_t i = 0; i < plane; ++i) {
        sums[head / (load.heads / load.kv_heads) * plane + i] +=
            double{scales[head]} * weights[row * load.keys + i / load.head_size] *
            rows[row * load.head_size + i % load.head_size];
      }
    }
    for (const double sum : sums) expected_.push_back(static_cast<float>(sum));
  }

  Product product() const { return {weights_.data(), rows_.data(), gradient_.data()}; }

  std::string differences(const char* name) const {
    const auto describe = [&](std::size_t i) {
      return harness::text(name, " gradient, element ", i);
    };
    return harness::differences(gradient_.download(), expected_, describe);
  }

 private:
  using Buffer = harness::DeviceBuffer<float>;

  static std::vector<float> whole_numbers(const Workload& load, std::size_t width,
                                          std::uint64_t seed) {
    std::vector<float> numbers;
    for (const int number : harness::random_values(load.heads * load.queries * width,
                                                   -load.magnitude, load.magnitude, seed)) {
      numbers.push_back(static_cast<float>(number));
    }
    return numbers;
  }

  Buffer weights_;
  Buffer rows_;
  Buffer gradient_;
  std::vector<float> expected_;
};

inline Backward problem_of(const Workload& load, Product key, Product value, const float* scales) {
  return {key,
          value,
          static_cast<int>(load.heads),
          static_cast<int>(load.kv_heads),
          static_cast<int>(load.queries),
          static_cast<int>(load.keys),
          static_cast<int>(load.head_size),
          scales,
          load.deterministic};
}

// With `load.scaled`, the heads' scales are `scales`, or else 2, 3, 4 and so on.
inline harness::Outcome run_backward(const Workload& load, std::vector<float> scales = {}) {
  using harness::text;
  const std::string input = text(
      load.heads, " heads of size ", load.head_size, " on ", load.kv_heads, " key-value heads, ",
      load.queries, " queries, ", load.keys, " keys", load.deterministic ? ", deterministic" : "",
      load.scaled ? ", with head scales" : "", ", caching ", load.caching ? "on" : "off");
  if (scales.empty()) {
    scales.assign(load.heads, 1);
    if (load.scaled) std::iota(scales.begin(), scales.end(), 2.0F);
  }
  const ProductData key(load, scales, 1);
  const ProductData value(load, scales, 3);

  MemoryPool pool(load.caching);
  attention_backward(
      problem_of(load, key.product(), value.product(), load.scaled ? scales.data() : nullptr),
      pool);
  harness::finish("running attention_backward on " + input);
  if (pool.arrays_in_use() != 0) {
    return {input, text(pool.arrays_in_use(), " arrays were never given back to the pool")};
  }
  const std::string key_differences = key.differences("key");
  return {input, key_differences.empty() ? value.differences("value") : key_differences};
}
