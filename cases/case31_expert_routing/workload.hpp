#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/cuda_check.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/outcome.hpp"
#include "harness/text.hpp"
#include "kernel.hpp"

// Eighths from -1 to 1. Their dot products are exact in any order, so no choice hangs on rounding.
inline std::vector<float> eighths(int count, std::uint64_t seed) {
  std::vector<float> values(count);
  harness::Random random(seed);
  for (float& value : values) value = static_cast<float>(random.between(-8, 8)) / 8;
  return values;
}

// One layer and one batch, on the host.
struct Step {
  Step(int tokens, int width)
      : tokens(tokens), width(width), values(eighths(tokens * width, tokens)) {}

  const float* token_at(int token) const {
    return &values[static_cast<std::size_t>(token) * width];
  }

  std::array<double, kExperts> logits_of(int token) const {
    std::array<double, kExperts> logits{};
    for (int expert = 0; expert < kExperts; ++expert) {
      for (int column = 0; column < width; ++column) {
        logits[expert] += double{token_at(token)[column]} * router[expert * width + column];
      }
    }
    return logits;
  }

  bool has_promised_output(int token) const {
    const auto is_within = [](double value) { return std::fabs(value) <= 30; };
    const std::array<double, kExperts> logits = logits_of(token);
    return std::all_of(token_at(token), token_at(token) + width, is_within) &&
           std::all_of(logits.begin(), logits.end(), is_within);
  }

  // The CPU reference for one token. It adds the token to the loads of its experts.
  std::vector<float> output_of(int token, std::vector<int>& loads) const {
    const std::array<double, kExperts> logits = logits_of(token);
    std::array<int, kExperts> order{};
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int one, int other) { return logits[one] > logits[other]; });
    double total = 0;
    for (const double logit : logits) total += std::exp(logit);

    const float* own = token_at(token);
    std::vector<double> sums(own, own + width);
    for (int slot = 0; slot < kChoices; ++slot) {
      const int expert = order[slot];
      ++loads[expert];
      for (int column = 0; column < width; ++column) {
        const int at = expert * width + column;
        sums[column] +=
            std::exp(logits[expert]) / total * std::max(0.0F, own[column] * gain[at] + bias[at]);
      }
    }
    const double squares = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
    std::vector<float> row(width);
    for (int column = 0; column < width; ++column) {
      row[column] = static_cast<float>(sums[column] / std::sqrt(squares / width + 1e-6));
    }
    return row;
  }

  int tokens;
  int width;
  std::vector<float> values;
  std::vector<float> router = eighths(kExperts * width, 101);
  std::vector<float> gain = eighths(kExperts * width, 102);
  std::vector<float> bias = eighths(kExperts * width, 103);
};

// A server runs a few batch sizes only, so it rounds a batch up. The further rows are as the layer
// before this one left them.
inline Step served_step(int requests, int multiple, int width) {
  Step step((requests + multiple - 1) / multiple * multiple, width);
  std::fill(step.values.begin() + std::ptrdiff_t{requests} * width, step.values.end(), NAN);
  return step;
}

// The same on the device. Scratch that is `used` holds another layer's activations.
struct DeviceStep {
  DeviceStep(const Step& step, bool used) : step(step) {
    if (used) scratch.upload(harness::random_values(scratch.size(), 0.5F, 1.0F));
  }

  void run() const {
    const Status status = run_layer({values.data(), step.tokens, step.width},
                                    {router.data(), gain.data(), bias.data()}, scratch.data(),
                                    output.data(), loads.data());
    if (status.error != cudaSuccess)
      harness::check(status.error, harness::text("running ", status.launch));
  }

  using Floats = harness::DeviceBuffer<float>;
  const Step& step;
  Floats values{step.values};
  Floats router{step.router};
  Floats gain{step.gain};
  Floats bias{step.bias};
  Floats scratch =
      Floats::uninitialized((scratch_bytes(step.tokens, step.width) + 3) / sizeof(float));
  Floats output = Floats::poisoned(step.values.size());
  harness::DeviceBuffer<int> loads = harness::DeviceBuffer<int>::poisoned(kExperts);
};

// `least` counts the tokens whose experts are promised. Each of the `others` adds to kChoices
// loads.
inline std::string load_differences(const std::vector<int>& loads, const std::vector<int>& least,
                                    int others) {
  int spare = others * kChoices;
  for (int expert = 0; expert < kExperts; ++expert) {
    const int most = least[expert] + others;
    if (loads[expert] < least[expert] || loads[expert] > most) {
      return harness::text("loads[", expert, "] is ", loads[expert], ", and should be from ",
                           least[expert], " to ", most);
    }
    spare -= loads[expert] - least[expert];
  }
  const int total = std::accumulate(loads.begin(), loads.end(), 0);
  return spare == 0 ? "" : harness::text("the loads add up to ", total, ", not ", total + spare);
}

inline harness::Outcome run_step(const Step& step, bool used_scratch) {
  const std::string name = harness::text(step.tokens, " tokens of width ", step.width);
  const DeviceStep device(step, used_scratch);
  device.run();
  harness::finish("running the layer on " + name);

  std::vector<float> actual = device.output.download();
  std::vector<float> expected(actual.size());
  std::vector<int> least(kExperts);
  int others = 0;
  for (int token = 0; token < step.tokens; ++token) {
    const std::ptrdiff_t first = std::ptrdiff_t{token} * step.width;
    if (step.has_promised_output(token)) {
      const std::vector<float> row = step.output_of(token, least);
      std::copy(row.begin(), row.end(), expected.begin() + first);
    } else {
      std::fill_n(actual.begin() + first, step.width, 0.0F);
      ++others;
    }
  }
  const auto describe = [&](std::size_t i) {
    return harness::text("output[", i / step.width, "][", i % step.width, ']');
  };
  // At a width of one the sum can be near zero, where dividing by its size magnifies rounding.
  const std::string wrong = harness::differences(actual, expected, describe, {1e-3, 1e-3});
  return {name, wrong.empty() ? load_differences(device.loads.download(), least, others) : wrong};
}
