#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

inline constexpr float kMasked = -std::numeric_limits<float>::infinity();

struct Logits {
  Logits(int rows, int columns, float low = -8, float high = 8)
      : rows(rows),
        columns(columns),
        name(harness::text(rows, " rows of ", columns, " logits from ", low, " to ", high)),
        values(harness::random_values(rows * columns, low, high, columns)) {}

  // Rules out `count` seeded tokens of a row, as a request's list of banned words does.
  void ban(int row, int count) {
    const std::vector<int> tokens = harness::random_permutation<int>(columns, row + 1);
    for (int i = 0; i < count; ++i) values[row * columns + tokens[i]] = kMasked;
  }

  std::vector<float> mask_on_cpu(int k) const {
    std::vector<float> masked = values;
    for (auto row = masked.begin(); row != masked.end(); row += columns) {
      std::vector<float> ranked(row, row + columns);
      std::nth_element(ranked.begin(), ranked.begin() + k - 1, ranked.end(), std::greater<>());
      std::replace_if(
          row, row + columns, [&](float logit) { return logit < ranked[k - 1]; }, kMasked);
    }
    return masked;
  }

  int rows;
  int columns;
  std::string name;
  std::vector<float> values;
};

inline harness::Outcome run_mask(const Logits& logits, int k) {
  const std::string name = harness::text(logits.name, ", k = ", k);
  const harness::DeviceBuffer in(logits.values);
  const auto out = harness::DeviceBuffer<float>::poisoned(in.size());
  top_k_mask(in.data(), out.data(), logits.rows, logits.columns, k);
  harness::finish("masking " + name);
  if (in.download() != logits.values) return {name, "the logits have changed"};
  const auto describe = [&](std::size_t i) {
    return harness::text("row ", i / logits.columns, ", column ", i % logits.columns);
  };
  return {name, harness::differences(out.download(), logits.mask_on_cpu(k), describe)};
}
