#include "harness/testing.hpp"
#include "workload.hpp"

using RowArgmax = harness::DeviceTest;
using harness::expect_right;

TEST_F(RowArgmax, LargestBlocks) { expect_right(run_argmax(2, 1500, 32)); }

TEST_F(RowArgmax, UsualBlocks) { expect_right(run_argmax(9, 700, 8)); }

TEST_F(RowArgmax, OtherBlocks) {
  for (const int warps : {16, 4, 2, 1}) expect_right(run_argmax(19, 600, warps));
}

TEST_F(RowArgmax, ShortRows) {
  for (const int columns : {1, 40}) expect_right(run_argmax(5, columns, 8));
}
