#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using Sum = harness::DeviceTest;

const char* name_the_total(std::size_t /*index*/) { return "the total"; }

TEST_F(Sum, AsReported) {
  harness::under_load("1000 values", [] { expect_right(run_sum(1000)); });
}

TEST_F(Sum, ManyLengths) {
  for (const int count : harness::edge_sizes(0, 20'011, {128, 1024, 8192})) {
    expect_right(run_sum(count));
  }
}

// The total has more digits than a float, and the array starts inside its allocation.
TEST_F(Sum, BigValuesInASlice) {
  const auto values = harness::random_values(201, 5'000'000, 10'000'000);
  const DeviceBuffer in(values);
  const auto total = DeviceBuffer<int>::poisoned(1);
  sum_values(in.data() + 1, 199, total.data());
  harness::finish("summing 199 values from element 1 on");
  harness::expect_matches("199 values of up to ten million, from element 1 on", total.download(),
                          {std::accumulate(values.begin() + 1, values.end() - 1, 0)},
                          name_the_total);
}

TEST_F(Sum, SharesOutALongArray) {
  const auto calls = harness::calls_made_by([] { expect_right(run_sum(100'000)); });
  std::int64_t threads = 0;
  bool fills_the_device = false;
  for (const harness::LaunchRecord& launch : calls.launches) {
    threads = std::max(threads, launch.blocks() * launch.threads_a_block());
    fills_the_device |= launch.blocks() > 1 && launch.threads_a_block() >= 32;
  }
  if (threads <= 32) {
    ADD_FAILURE() << "100000 values: kernel.hpp asks for more than one warp, and the device's "
                  << "threads number " << threads;
  } else if (!fills_the_device) {
    harness::remark("One block, or blocks of less than a warp, leave most of a GPU idle.");
  }
}

TEST_F(Sum, RepeatedCalls) {
  harness::expect_no_growth("300 values", [] { expect_right(run_sum(300)); });
}

TEST_F(Sum, LargeArray) { expect_right(run_sum(2'200'003)); }

TEST_F(Sum, LargestArray) {
  constexpr int kCount = 1 << 30;
  auto in = DeviceBuffer<int>::uninitialized(kCount);
  in.fill_bytes(0);
  in.upload({3}, 0);
  in.upload({40}, kCount / 2);
  in.upload({500}, kCount - 1);
  const auto total = DeviceBuffer<int>::poisoned(1);
  const harness::Sample sample("2^30 values", {},
                               [&] { sum_values(in.data(), kCount, total.data()); });
  expect_right(sample.compare(
      total, [](std::size_t) { return 543; }, name_the_total));
}

// A sample cannot compare a total. But of one launch of so many short blocks, even a sample reads
// the first value, which is 1, and some of the last, which are 2.
TEST_F(Sum, LargeArrayToItsEnd) {
  constexpr int kCount = 1 << 27;
  constexpr int kLast = kCount / 32;
  auto in = DeviceBuffer<int>::uninitialized(kCount);
  in.fill_bytes(0);
  in.upload({1}, 0);
  in.upload(std::vector<int>(kLast, 2), kCount - kLast);
  const auto total = DeviceBuffer<int>::poisoned(1);
  harness::Calls calls;
  const harness::Sample sample("2^27 values", {}, [&] {
    calls = harness::calls_made_by([&] { sum_values(in.data(), kCount, total.data()); });
  });
  if (calls.launches.size() != 1 || !calls.launches[0].has_many_blocks()) return;
  if (total.download()[0] == 1) ADD_FAILURE() << "2^27 values: no block reaches the last ones";
}

}  // namespace
