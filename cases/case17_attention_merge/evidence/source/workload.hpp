#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

inline std::vector<float> attend_on_cpu(const std::vector<float>& scores,
                                        const std::vector<float>& values) {
  const std::size_t keys = values.size() / kHeadSize;
  std::vector<float> output;
  for (const float* row = scores.data(); row != scores.data() + scores.size(); row += keys) {
    const double peak = *std::max_element(row, row + keys);
    for (std::size_t component = 0; component < kHeadSize; ++component) {
      double total = 0;
      double weighted = 0;
      for (std::size_t key = 0; key < keys; ++key) {
        const double share = std::exp(row[key] - peak);
        total += share;
        weighted += share * values[key * kHeadSize + component];
      }
      output.push_back(static_cast<float>(weighted / total));
    }
  }
  return output;
}

// Runs attend on random values, and random scores within 4 of `centre`. One score of each query is
// higher by `lead`.
inline harness::Outcome run_attention(int queries, int keys, float centre = 0, float lead = 0) {
  using harness::text;
  const std::string input = text(queries, " queries, ", keys, " keys, scores near ", centre,
                                 lead != 0 ? text(" but for one near ", centre + lead) : "");
  const auto length = static_cast<std::size_t>(keys);
  const auto rows = static_cast<std::size_t>(queries);
  auto scores = harness::random_values(rows * length, centre - 4, centre + 4, 1);
  for (std::size_t row = 0; row < rows; ++row) scores[row * length + row % length] += lead;
  const auto values = harness::random_values(length * kHeadSize, -1.0F, 1.0F, 2);
  const auto expected = attend_on_cpu(scores, values);

  const harness::DeviceBuffer<float> device_scores(scores);
  const harness::DeviceBuffer<float> device_values(values);
  const auto output = harness::DeviceBuffer<float>::poisoned(expected.size());
  attend(device_scores.data(), device_values.data(), output.data(), queries, keys);
  harness::finish("running attend on " + input);
  const auto describe = [](std::size_t i) {
    return text("query ", i / kHeadSize, ", component ", i % kHeadSize);
  };
  return {input, harness::differences(output.download(), expected, describe, {1e-5, 1e-4})};
}
