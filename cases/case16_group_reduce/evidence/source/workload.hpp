#pragma once

#include <algorithm>
#include <vector>

#include "harness/compare.hpp"
#include "harness/data.hpp"
#include "harness/outcome.hpp"
#include "kernel.hpp"

// Runs row_argmax on rows of distinct values, so that each row has one right answer. The rows'
// peaks differ too.
inline harness::Outcome run_argmax(int rows, int columns, int warps) {
  using harness::text;
  const std::string input = text(rows, " rows of ", columns, " values, warps = ", warps);
  std::vector<float> values;
  std::vector<int> expected;
  for (int row = 0; row < rows; ++row) {
    const auto order = harness::random_permutation<int>(static_cast<std::size_t>(columns),
                                                        static_cast<std::uint64_t>(row));
    const int shift = row * 37 % 101 - 50 - columns;
    for (const int rank : order) values.push_back(static_cast<float>(rank + shift));
    const auto peak = std::max_element(order.begin(), order.end());
    expected.push_back(static_cast<int>(peak - order.begin()));
  }

  const harness::DeviceBuffer<float> in(values);
  const auto out = harness::DeviceBuffer<int>::poisoned(expected.size());
  row_argmax(in.data(), out.data(), rows, columns, warps);
  harness::finish("running row_argmax on " + input);
  const auto describe = [](std::size_t row) { return text("the peak column of row ", row); };
  return {input, harness::differences(out.download(), expected, describe)};
}
