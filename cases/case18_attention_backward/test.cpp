#include <cstring>
#include <vector>

#include "harness/testing.hpp"
#include "workload.hpp"

namespace {

using harness::DeviceBuffer;
using harness::expect_right;
using harness::text;
using AttentionBackward = harness::DeviceTest;

// First, so that no earlier call can have put memory aside. The pool has blocks to spare.
TEST_F(AttentionBackward, ScratchComesFromThePool) {
  const Workload load;
  const ProductData key(load, {1, 1}, 1);
  const ProductData value(load, {1, 1}, 3);
  MemoryPool pool(true);
  std::vector<MemoryPool::Array<float>> spares(8);
  for (auto& spare : spares) spare = pool.zeros<float>(1 << 15);
  spares.clear();

  const harness::Calls calls = harness::calls_made_by(
      [&] { attention_backward(problem_of(load, key.product(), value.product(), nullptr), pool); });
  harness::finish("running attention_backward on 2 heads, with a warm pool");
  for (const char* call : {"cudaMalloc", "cudaMallocAsync", "cudaMallocManaged"}) {
    if (calls.count(call) == 0) continue;
    ADD_FAILURE() << "2 heads, with a warm pool: " << call
                  << " was called, and kernel.hpp says that scratch comes from `pool`";
  }
  if (calls.count("cudaDeviceSynchronize") + calls.count("cudaStreamSynchronize") != 0) {
    harness::remark(
        "Each call makes the host wait for the device. It need not: the pool's users share one "
        "stream, so an array may go back as soon as its last use is queued.");
  }
}

TEST_F(AttentionBackward, AsReported) {
  Workload load;
  load.caching = false;
  expect_right(run_backward(load));
}

TEST_F(AttentionBackward, EveryOption) {
  for (int options = 0; options < 16; ++options) {
    Workload load{6, (options & 1) != 0 ? 6U : 2U, 3, 2, 16};
    load.deterministic = (options & 2) != 0;
    load.scaled = (options & 4) != 0;
    load.caching = (options & 8) != 0;
    expect_right(run_backward(load));
  }
}

// The shares are so large that adding them as floats, in any order, rounds some sums differently.
TEST_F(AttentionBackward, DeterministicSumsAreRoundedOnce) {
  Workload load{16, 1, 1, 4, 64};
  load.magnitude = 4095;
  expect_right(run_backward(load));
}

// Even a double loses a small share that comes between two huge ones, so the order shows.
TEST_F(AttentionBackward, DeterministicSumsGoInHeadOrder) {
  Workload load{4, 1, 1, 8, 32};
  load.magnitude = 1;
  load.scaled = true;
  expect_right(run_backward(load, {0x1p60F, 1, 0x1p60F, 2}));
}

TEST_F(AttentionBackward, ManyShapes) {
  harness::Random random(18);
  for (const int head_size : harness::edge_sizes(1, 1024, {}, 2)) {
    Workload load;
    load.kv_heads = random.between(1, 2);
    load.heads = load.kv_heads * random.between(2, 3);
    load.queries = random.between(1, 3);
    load.keys = random.between(1, 3);
    load.head_size = head_size;
    load.scaled = true;
    load.caching = head_size % 2 == 0;
    expect_right(run_backward(load));
  }
}

// As in training: one pool serves every step, and its blocks hold what the last step left.
TEST_F(AttentionBackward, RepeatedCalls) {
  const Workload load{4, 2, 2, 2, 16};
  const std::vector<float> scales = {2, 3, 4, 5};
  const ProductData key(load, scales, 1);
  const ProductData value(load, scales, 3);
  MemoryPool pool(true);
  harness::expect_no_growth("steps that share a pool", [&] {
    attention_backward(problem_of(load, key.product(), value.product(), scales.data()), pool);
  });
  expect_right({"steps that share a pool", key.differences("key") + value.differences("value")});
}

TEST_F(AttentionBackward, LargestGroup) {
  Workload load{1024, 1, 1, 2, 3};
  load.caching = false;
  expect_right(run_backward(load));
}

// Small enough to run whole, since a sample cannot compare what atomics have added.
TEST_F(AttentionBackward, LargeNumberOfKeys) {
  expect_right(run_backward({1, 1, 1, harness::kGridLimit + 2, 1}));
}

// More keys than a grid has rows. Every input is the same number.
TEST_F(AttentionBackward, LargeContext) {
  const Workload load{4, 2, 1, 70'001, 128};
  constexpr int kByte = 0x3f;
  float number = 0;
  std::memset(&number, kByte, sizeof number);
  auto weights = DeviceBuffer<float>::uninitialized(load.heads * load.keys);
  auto rows = DeviceBuffer<float>::uninitialized(load.heads * load.head_size);
  weights.fill_bytes(kByte);
  rows.fill_bytes(kByte);
  const auto key = DeviceBuffer<float>::poisoned(load.kv_heads * load.keys * load.head_size);
  const auto value = DeviceBuffer<float>::poisoned(key.size());
  MemoryPool pool(false);
  const harness::Sample sample("4 heads of size 128 on 2 key-value heads, 70001 keys", {}, [&] {
    attention_backward(problem_of(load, {weights.data(), rows.data(), key.data()},
                                  {weights.data(), rows.data(), value.data()}, nullptr),
                       pool);
  });
  const auto two_shares = [&](std::size_t) { return 2 * number * number; };
  const auto describe = [](std::size_t i) { return text("element ", i); };
  expect_right(sample.compare(key, two_shares, describe, {0, 1e-6}));
  expect_right(sample.compare(value, two_shares, describe, {0, 1e-6}));
}

}  // namespace
