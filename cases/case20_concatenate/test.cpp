#include "harness/stream.hpp"
#include "harness/testing.hpp"
#include "workload.hpp"

using Concatenate = harness::DeviceTest;
using harness::expect_right;

// Far longer than the host needs to queue the call.
constexpr int kBusyMilliseconds = 50;

TEST_F(Concatenate, OnOneStream) {
  const harness::Stream only;
  expect_right(run_concatenate(300, 77, {only.get()}, {only.get()}, {only.get()}));
  expect_right(run_concatenate(1, 1, {only.get()}, {only.get()}, {only.get()}));
}

TEST_F(Concatenate, OnThreeStreamsWithEachBusyInTurn) {
  const harness::Stream a;
  const harness::Stream b;
  const harness::Stream c;
  expect_right(run_concatenate(1000, 700, {a.get()}, {b.get()}, {c.get(), kBusyMilliseconds}));
  expect_right(run_concatenate(513, 900, {a.get()}, {b.get(), kBusyMilliseconds}, {c.get()}));
  expect_right(run_concatenate(800, 255, {a.get(), kBusyMilliseconds}, {b.get()}, {c.get()}));
}
