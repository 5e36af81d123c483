#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

inline constexpr harness::Tolerance kTolerance{1e-6, 1e-4};

// Runs add_rms_norm on seeded inputs and residuals, each from -`size` to `size`.
inline harness::Outcome run_norm(int rows, int width, Weights kind, float size = 2) {
  using harness::text;
  const std::string name = text(rows, " rows of ", width, ", with ",
                                kind == Weights::kPlain ? "plain weights" : "weights from one");
  const std::vector<float> input = harness::random_values(rows * width, -size, size, 1);
  const std::vector<float> residual = harness::random_values(rows * width, -size, size, 2);
  const std::vector<float> weights = harness::random_values(width, -0.5F, 0.5F, 3);

  std::vector<float> sums;
  std::vector<float> expected;
  for (int first = 0; first < rows * width; first += width) {
    double squares = 0;
    for (int i = first; i < first + width; ++i) {
      sums.push_back(input[i] + residual[i]);
      squares += double{sums[i]} * sums[i];
    }
    const double root = std::sqrt(squares / width + kEpsilon);
    for (int column = 0; column < width; ++column) {
      const double weight = weights[column] + (kind == Weights::kFromOne ? 1.0 : 0.0);
      expected.push_back(static_cast<float>(sums[first + column] * weight / root));
    }
  }

  const harness::DeviceBuffer device_input(input);
  const harness::DeviceBuffer device_weights(weights);
  const harness::DeviceBuffer device_residual(residual);
  const auto output = harness::DeviceBuffer<float>::poisoned(input.size());
  const Layer layer{
      rows,         width, device_input.data(), device_weights.data(), device_residual.data(),
      output.data()};
  harness::check(add_rms_norm(layer, kind), "normalising " + name);
  harness::finish("normalising " + name);

  const auto element_of = [width](const char* matrix) {
    return
        [=](std::size_t i) { return text(matrix, " of row ", i / width, ", column ", i % width); };
  };
  const std::string wrong =
      harness::differences(output.download(), expected, element_of("output"), kTolerance);
  if (!wrong.empty()) return {name, wrong};
  return {name, harness::differences(device_residual.download(), sums, element_of("residual"))};
}
