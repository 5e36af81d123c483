#include <algorithm>
#include <cstdint>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using Attention = harness::DeviceTest;

TEST_F(Attention, ShortContexts) {
  for (const int keys : {1, 50}) expect_right(run_attention(9, keys));
}

TEST_F(Attention, AsReported) { expect_right(run_attention(4, 512)); }

TEST_F(Attention, LongContextsAreSharedOut) {
  constexpr int kQueries = 8;
  for (const int keys : {128, 1025}) {
    const auto calls = harness::calls_made_by([&] { expect_right(run_attention(kQueries, keys)); });
    std::int64_t warps = 0;
    for (const harness::LaunchRecord& launch : calls.launches) {
      warps = std::max(warps, launch.blocks() * launch.threads_a_block() / 32);
    }
    if (warps / kQueries < 2) {
      ADD_FAILURE() << text(kQueries, " queries, ", keys, " keys: kernel.hpp asks for several ",
                            "warps a query, and the warps number ", warps, " in all");
    }
  }
}

TEST_F(Attention, ManyShapes) {
  harness::Random random(17);
  for (const int keys : harness::edge_sizes(2, 301, {128})) {
    expect_right(run_attention(random.between(1, 5), keys));
  }
}

TEST_F(Attention, ScoresBeyondTheRangeOfExp) {
  expect_right(run_attention(2, 160, 200));
  expect_right(run_attention(2, 160, -200));
  expect_right(run_attention(4, 160, 0, 200));
}

TEST_F(Attention, RepeatedCalls) {
  harness::expect_no_growth("1 query, 128 keys", [] { expect_right(run_attention(1, 128)); });
}

TEST_F(Attention, LargestContext) { expect_right(run_attention(1, 1 << 17, 0, 8)); }

// Equal scores make each output the mean of the values.
TEST_F(Attention, LargestBatch) {
  constexpr int kQueries = 1 << 20;
  constexpr int kKeys = 2;
  const auto values = harness::random_values(std::size_t{kKeys} * kHeadSize, 1.0F, 2.0F);
  const DeviceBuffer device_values(values);
  auto scores = DeviceBuffer<float>::uninitialized(std::size_t{kQueries} * kKeys);
  scores.fill_bytes(0);
  const auto output = DeviceBuffer<float>::poisoned(std::size_t{kQueries} * kHeadSize);
  const harness::Sample sample("2^20 queries, 2 keys", {}, [&] {
    attend(scores.data(), device_values.data(), output.data(), kQueries, kKeys);
  });
  const auto mean = [&](std::size_t i) {
    return (values[i % kHeadSize] + values[kHeadSize + i % kHeadSize]) / 2;
  };
  const auto describe = [](std::size_t i) {
    return text("query ", i / kHeadSize, ", component ", i % kHeadSize);
  };
  expect_right(sample.compare_to_end(output, mean, describe, {1e-5, 1e-4}));
}

}  // namespace
