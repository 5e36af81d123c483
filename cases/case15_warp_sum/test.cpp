#include "harness/testing.hpp"
#include "workload.hpp"

using Sum = harness::DeviceTest;
using harness::expect_right;

TEST_F(Sum, AFewValues) {
  for (const int count : {32, 1, 0, 45}) expect_right(run_sum(count));
}

TEST_F(Sum, ManyValues) {
  for (const int count : {128, 1000, 20011}) expect_right(run_sum(count));
}
