#include "harness/testing.hpp"
#include "workload.hpp"

using AttentionBackward = harness::DeviceTest;
using harness::expect_right;

TEST_F(AttentionBackward, UsualSettings) {
  Workload load;
  expect_right(run_backward(load));
  load.deterministic = false;
  load.scaled = true;
  expect_right(run_backward(load));
  load.deterministic = true;
  load.kv_heads = load.heads;
  expect_right(run_backward(load));
}

// The shares are so large that adding them as floats, in any order, rounds some sums differently.
TEST_F(AttentionBackward, DeterministicSumsAreRoundedOnce) {
  Workload load;
  load.heads = 16;
  load.queries = 1;
  load.magnitude = 4095;
  expect_right(run_backward(load));
}

TEST_F(AttentionBackward, CachingOff) {
  Workload load;
  load.caching = false;
  expect_right(run_backward(load));
}

TEST_F(AttentionBackward, HeadScales) {
  Workload load;
  load.heads = 6;
  load.kv_heads = 2;
  load.keys = 5;
  load.scaled = true;
  expect_right(run_backward(load));
}
