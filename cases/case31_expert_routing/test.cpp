#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using ExpertLayer = harness::DeviceTest;

constexpr bool kUsedScratch = true;
constexpr bool kFreshScratch = false;

TEST_F(ExpertLayer, SmallBatches) {
  for (const int tokens : {1, 2, 31, 32, 33, 65}) {
    harness::expect_right(run_step({tokens, 5}, kFreshScratch));
  }
  for (const int width : harness::edge_sizes(1, 256, {}, 1)) {
    harness::expect_right(run_step({3, width}, kUsedScratch));
  }
}

TEST_F(ExpertLayer, EqualAndDistantScores) {
  Step step(6, 2);
  step.router = {0, 1, 1, 0, 1, 0, -1, 0, 0, 1, 1, 0, 0, -1, -1, 1};
  step.values = {0, 0, 1, 0, 0, 1, 1, 1, -15, 15, 2, -28};
  harness::expect_right(run_step(step, kUsedScratch));
}

TEST_F(ExpertLayer, AsReported) {
  harness::expect_right(run_step(served_step(13, 8, 64), kUsedScratch));
}

TEST_F(ExpertLayer, FreshScratch) {
  harness::expect_right(run_step(served_step(5, 8, 16), kFreshScratch));
}

TEST_F(ExpertLayer, AnyValues) {
  for (const float value : {1e4F, FLT_MAX, INFINITY, -INFINITY, NAN}) {
    Step step(7, 4);
    // No weight is zero, which would turn an infinity into a NaN.
    std::replace(step.router.begin(), step.router.end(), 0.0F, 0.5F);
    step.values[1] = value;
    std::fill_n(step.values.begin() + 12, 4, value);
    harness::expect_right(run_step(step, kUsedScratch));
    std::fill(step.values.begin(), step.values.end(), value);
    harness::expect_right(run_step(step, kUsedScratch));
  }
}

TEST_F(ExpertLayer, RepeatedStep) {
  const Step step(4, 8);
  const DeviceStep device(step, kUsedScratch);
  harness::expect_no_growth("4 tokens of width 8", [&] { device.run(); });
  const harness::Calls calls = harness::calls_made_by([&] { device.run(); });
  const auto waits = [](const std::string& name) {
    return name.find("Synchronize") != std::string::npos || name == "cudaMemcpy";
  };
  EXPECT_TRUE(std::any_of(calls.names.begin(), calls.names.end(), waits) ||
              cudaStreamQuery(nullptr) == cudaSuccess)
      << "run_layer returned before its work was done";
}

TEST_F(ExpertLayer, LargeBatches) {
  harness::expect_right(run_step(served_step(2041, 8, 8), kUsedScratch));
  harness::expect_right(run_step(served_step(250, 8, 256), kUsedScratch));
}

}  // namespace
