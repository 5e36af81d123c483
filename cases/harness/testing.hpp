#pragma once

// All that a case's test.cpp needs.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "harness/compare.hpp"
#include "harness/cuda_check.hpp"
#include "harness/data.hpp"
#include "harness/device_buffer.hpp"
#include "harness/edges.hpp"
#include "harness/load.hpp"
#include "harness/outcome.hpp"
#include "harness/sample.hpp"
#include "harness/text.hpp"
#include "harness/usage.hpp"
#include "harness/verdict.hpp"

namespace harness {

// The fixture of every case: `using Pooling = harness::DeviceTest;`, then TEST_F(Pooling, ...).
// A test whose name starts with `Large` runs only once all the others have passed.
class DeviceTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (device_lost) GTEST_SKIP() << "not run: a kernel faulted in an earlier test";
  }
};

inline void expect_right(const Outcome& outcome) {
  if (!outcome.differences.empty()) ADD_FAILURE() << outcome.input << ": " << outcome.differences;
}

// Fails the test unless `actual` agrees with the CPU reference. `input` says what was run, and
// `describe(i)` names element i.
template <typename T, typename Describe>
void expect_matches(const std::string& input, const std::vector<T>& actual,
                    const std::vector<T>& expected, Describe describe, Tolerance tolerance = {}) {
  expect_right({input, differences(actual, expected, describe, tolerance)});
}

}  // namespace harness
