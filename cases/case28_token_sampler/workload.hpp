#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"
#include "model.hpp"

// Probabilities are multiples of this, so their sums are exact in any order.
inline constexpr float kGrain = 1.0F / (1 << 22);

// A batch as the host knows it.
struct Step {
  std::string name;
  int vocabulary;
  std::vector<float> probabilities;
  std::vector<float> uniforms;

  int rows() const { return static_cast<int>(uniforms.size()); }

  Draw draw_on_cpu(int row) const {
    Draw draw{kNoToken, 0};
    double sum = 0;
    for (int token = 0; token < vocabulary && sum <= uniforms[row]; ++token) {
      const float probability = probabilities[row * vocabulary + token];
      if (probability > 0) {
        draw = {token, probability};
        sum += probability;
      }
    }
    return draw;
  }
};

// The softmax of seeded logits, as a simple model takes it. It is very sure of its sixth row.
inline Step model_step(int rows, int vocabulary, int temperature_percent) {
  Step step{harness::text(rows, " rows of ", vocabulary, " tokens at temperature ",
                          temperature_percent / 100.0),
            vocabulary,
            {},
            harness::random_values(rows, 0.0F, 1.0F)};
  for (int row = 0; row < rows; ++row) {
    std::vector<float> terms = harness::random_values(vocabulary, -4.0F, 4.0F, row + 1);
    if (row == 5) terms[vocabulary / 16] = 12;
    float total = 0;
    for (float& term : terms) {
      term = std::exp(term * 100 / temperature_percent);
      total += term;
    }
    for (const float term : terms)
      step.probabilities.push_back(std::floor(term / total / kGrain) * kGrain);
  }
  return step;
}

inline harness::Outcome run_sampler(const Step& step, float activation = 1) {
  const harness::DeviceBuffer probabilities(step.probabilities);
  const harness::DeviceBuffer uniforms(step.uniforms);
  const auto draws = harness::DeviceBuffer<Draw>::poisoned(step.rows());
  run_last_layer(activation);
  sample_tokens({step.rows(), step.vocabulary, probabilities.data(), uniforms.data()},
                draws.data());
  harness::finish("sampling " + step.name);

  std::vector<float> actual;  // A float holds any token of the vocabulary exactly.
  std::vector<float> expected;
  int row = 0;
  for (const Draw draw : draws.download()) {
    const Draw wanted = step.draw_on_cpu(row++);
    actual.insert(actual.end(), {static_cast<float>(draw.token), draw.probability});
    expected.insert(expected.end(), {static_cast<float>(wanted.token), wanted.probability});
  }
  const auto describe = [](std::size_t i) {
    return harness::text(i % 2 == 0 ? "token" : "probability", " of row ", i / 2);
  };
  return {step.name, harness::differences(actual, expected, describe)};
}
