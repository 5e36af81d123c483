#include "harness/testing.hpp"
#include "workload.hpp"

using RowSoftmax = harness::DeviceTest;
using harness::expect_right;

TEST_F(RowSoftmax, ShortRows) {
  for (const int columns : {1, 19, 32}) expect_right(run_softmax(3, columns, -4, 4));
}

TEST_F(RowSoftmax, LongRows) {
  for (const int columns : {33, 128, 1000}) expect_right(run_softmax(3, columns, -4, 4));
}

TEST_F(RowSoftmax, LogitsBeyondTheRangeOfExp) {
  expect_right(run_softmax(2, 300, 200, 210));
  expect_right(run_softmax(2, 300, -210, -200));
  expect_right(run_softmax(2, 70, -500, 500));
}
