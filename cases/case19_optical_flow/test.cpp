#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

using OpticalFlow = harness::DeviceTest;
using harness::expect_right;

// Far longer than the host needs to queue the call. Each test still runs twice, in case the
// host is held up for that long.
constexpr int kDecodeMilliseconds = 50;

TEST_F(OpticalFlow, AfterWaitingForTheDecoder) {
  const harness::Stream stream;
  expect_right(run_flow(37, 21, stream.get(), 0, true));
  expect_right(run_flow(1, 1, nullptr, 0, true));
}

TEST_F(OpticalFlow, InAPipelineOnItsOwnStream) {
  const harness::Stream stream;
  for (const int width : {64, 45}) {
    expect_right(run_flow(width, 30, stream.get(), kDecodeMilliseconds, false));
  }
}

TEST_F(OpticalFlow, InAPipelineOnTheDefaultStream) {
  for (const int width : {64, 45}) {
    expect_right(run_flow(width, 30, nullptr, kDecodeMilliseconds, false));
  }
}
