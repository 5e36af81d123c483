#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using AdjacentDifference = harness::DeviceTest;

void expect_steps(int count) {
  const auto values = harness::random_values(count, -1000, 1000);
  const DeviceBuffer input(values);
  const auto steps = DeviceBuffer<int>::poisoned(count - 1);
  const auto what = text(count, " values");

  adjacent_difference(input.data(), steps.data(), count);
  harness::finish("taking the differences of " + what);

  std::vector<int> expected;
  for (int i = 0; i + 1 < count; ++i) expected.push_back(values[i + 1] - values[i]);
  harness::expect_matches(what, steps.download(), expected, [&](int i) {
    return text("step ", i, ", from ", values[i], " to ", values[i + 1]);
  });
}

TEST_F(AdjacentDifference, EdgeSizes) {
  for (const int count : harness::edge_sizes(2, 1000, {kThreads, 3 * kThreads}))
    expect_steps(count);
}

// An input too large to simulate whole goes into a harness::Sample, in a test named Large...
TEST_F(AdjacentDifference, AsReported) { expect_steps(10'000); }

TEST_F(AdjacentDifference, HoldsNoMoreFromCallToCall) {
  harness::expect_no_growth("100 values", [] { expect_steps(100); });
}

}  // namespace
