#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

inline constexpr float kMasked = -std::numeric_limits<float>::infinity();
inline constexpr harness::Tolerance kTolerance{1e-30, 1e-3};

struct Logits {
  std::string name;
  int columns;
  std::vector<float> values;

  int rows() const { return static_cast<int>(values.size()) / columns; }
};

// Each row has `live` logits from `low` to `high`, in seeded places. The others are masked.
inline Logits random_logits(int rows, int columns, int live, float low = -4, float high = 4) {
  Logits logits{harness::text(rows, " rows of ", columns, " logits, ", live, " live, from ", low,
                              " to ", high),
                columns, std::vector<float>(static_cast<std::size_t>(rows) * columns, kMasked)};
  harness::Random random(columns);
  for (int row = 0; row < rows; ++row) {
    const std::vector<int> places = harness::random_permutation<int>(columns, row + 1);
    for (int i = 0; i < live; ++i)
      logits.values[row * columns + places[i]] = random.between(low, high);
  }
  return logits;
}

inline std::vector<float> softmax_on_cpu(const Logits& logits) {
  std::vector<float> probabilities;
  for (auto row = logits.values.begin(); row != logits.values.end(); row += logits.columns) {
    const double peak = *std::max_element(row, row + logits.columns);
    double total = 0;
    for (int i = 0; i < logits.columns; ++i) total += std::exp(row[i] - peak);
    for (int i = 0; i < logits.columns; ++i) {
      probabilities.push_back(static_cast<float>(std::exp(row[i] - peak) / total));
    }
  }
  return probabilities;
}

inline harness::Outcome run_softmax(const Logits& logits) {
  const harness::DeviceBuffer<float> in(logits.values);
  const auto out = harness::DeviceBuffer<float>::poisoned(in.size());
  online_softmax(in.data(), out.data(), logits.rows(), logits.columns);
  harness::finish("running online_softmax on " + logits.name);
  if (in.download() != logits.values) return {logits.name, "the logits have changed"};
  const auto describe = [&](std::size_t i) {
    return harness::text("row ", i / logits.columns, ", column ", i % logits.columns);
  };
  return {logits.name,
          harness::differences(out.download(), softmax_on_cpu(logits), describe, kTolerance)};
}
