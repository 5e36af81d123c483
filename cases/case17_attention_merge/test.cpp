#include "harness/testing.hpp"
#include "workload.hpp"

using Attention = harness::DeviceTest;
using harness::expect_right;

TEST_F(Attention, ShortContexts) {
  for (const int keys : {1, 50}) expect_right(run_attention(9, keys));
}

TEST_F(Attention, LongContexts) {
  for (const int keys : {128, 301}) expect_right(run_attention(3, keys));
}

TEST_F(Attention, ScoresBeyondTheRangeOfExp) { expect_right(run_attention(2, 160, 200)); }
