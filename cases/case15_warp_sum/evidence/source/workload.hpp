#pragma once

#include <numeric>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// Runs sum_values on `count` random values.
inline harness::Outcome run_sum(int count) {
  const std::string input = harness::text(count, " values from -1000 to 1000");
  const auto values = harness::random_values(static_cast<std::size_t>(count), -1000, 1000);
  const int expected = std::accumulate(values.begin(), values.end(), 0);

  const harness::DeviceBuffer<int> in(values);
  const auto total = harness::DeviceBuffer<int>::poisoned(1);
  sum_values(in.data(), count, total.data());
  harness::finish("running sum_values on " + input);
  const auto describe = [](std::size_t) { return "the total"; };
  return {input, harness::differences(total.download(), {expected}, describe)};
}
