#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// Runs row_softmax on random logits from `low` to `high`.
inline harness::Outcome run_softmax(int rows, int columns, float low, float high) {
  using harness::text;
  const std::string input = text(rows, " rows of ", columns, " logits from ", low, " to ", high);
  const auto width = static_cast<std::size_t>(columns);
  const auto logits = harness::random_values(static_cast<std::size_t>(rows) * width, low, high);

  std::vector<float> expected(logits.size());
  for (std::size_t first = 0; first < logits.size(); first += width) {
    const float* row = &logits[first];
    const double peak = *std::max_element(row, row + width);
    double total = 0;
    for (std::size_t i = 0; i < width; ++i) total += std::exp(row[i] - peak);
    for (std::size_t i = 0; i < width; ++i) {
      expected[first + i] = static_cast<float>(std::exp(row[i] - peak) / total);
    }
  }

  const harness::DeviceBuffer<float> in(logits);
  const auto out = harness::DeviceBuffer<float>::poisoned(logits.size());
  row_softmax(in.data(), out.data(), rows, columns);
  harness::finish("running row_softmax on " + input);
  const auto describe = [&](std::size_t i) {
    return text("row ", i / width, ", column ", i % width);
  };
  return {input, harness::differences(out.download(), expected, describe, {1e-9, 1e-4})};
}
