#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using KeyCacheStore = harness::DeviceTest;

// One step of the server, on a cache that is full of earlier keys.
struct Step {
  std::vector<int> slots;
  int page_size;
  int pages = 4;
  // Memory begins at this page. Below 0, it holds other data before the cache.
  std::int64_t first_page = 0;
  int page_stride = (page_size + 1) * kKeyWords;

  int rows() const { return static_cast<int>(slots.size()); }
  std::size_t words() const { return (pages - first_page) * page_stride; }

  std::string name() const {
    constexpr int kListed = 8;
    auto name = text("pages of ", page_size, " keys, ", rows(), " rows, slots");
    for (int row = 0; row < std::min(rows(), kListed); ++row) name += text(' ', slots[row]);
    return name + (rows() > kListed ? " ..." : "");
  }

  void run(const DeviceBuffer<std::uint32_t>& memory, const DeviceBuffer<std::uint32_t>& keys,
           const DeviceBuffer<int>& device_slots) const {
    store_keys(
        {memory.array_starting_before(first_page * page_stride), pages, page_size, page_stride},
        keys.data(), device_slots.data(), rows());
  }
};

void expect_stored(const Step& step) {
  auto expected = harness::random_values<std::uint32_t>(step.words(), 1, UINT32_MAX);
  const auto keys =
      harness::random_values<std::uint32_t>(step.rows() * kKeyWords, 0, UINT32_MAX, 2);
  const DeviceBuffer memory(expected);
  const DeviceBuffer device_keys(keys);
  const DeviceBuffer device_slots(step.slots);
  step.run(memory, device_keys, device_slots);
  harness::finish("storing with " + step.name());

  for (int row = 0; row < step.rows(); ++row) {
    const int slot = step.slots[row];
    if (slot == -1) continue;
    const std::int64_t page_start = (slot / step.page_size - step.first_page) * step.page_stride;
    std::copy_n(&keys[row * kKeyWords], kKeyWords,
                &expected[page_start + slot % step.page_size * kKeyWords]);
  }
  harness::expect_matches(step.name(), memory.download(), expected, [&](std::int64_t i) {
    const std::int64_t page = step.first_page + i / step.page_stride;
    if (page < 0)
      return text("word ", -step.first_page * step.page_stride - i, " before the cache");
    const std::int64_t word = i % step.page_stride;
    return text("page ", page, ", position ", word / kKeyWords, ", word ", word % kKeyWords);
  });
  harness::expect_matches(step.name(), device_slots.download(), step.slots,
                          [](std::size_t row) { return text("slots[", row, "] afterwards"); });
}

// About a quarter of the rows hold no token.
Step random_step(int rows, int page_size) {
  Step step{{}, page_size, rows / page_size + 1};
  step.slots = harness::random_permutation<int>(step.pages * page_size, rows);
  step.slots.resize(rows);
  harness::Random random(rows);
  for (int& slot : step.slots) slot = random.between(0, 3) == 0 ? -1 : slot;
  return step;
}

TEST_F(KeyCacheStore, BusyServer) {
  expect_stored({{17, 0, 63, 16, 15, 40, 2, 33}, 16});
  expect_stored({{11, 4, 0, 7}, 3});
}

TEST_F(KeyCacheStore, QuietServer) {
  expect_stored({{21, 5, 48, -1}, 16});
  expect_stored({{-1, 0, -1, 9, 63, -1, -1, -1}, 16});
  expect_stored({{-1, 2}, 1});
  expect_stored({{-1, -1}, 16});
  expect_stored({{}, 16});
}

TEST_F(KeyCacheStore, AsReported) {
  expect_stored({{130, 521, 912, 1303, 1694, 2085, -1, -1}, 128, 64, 0, 128 * kKeyWords});
}

TEST_F(KeyCacheStore, LayerOfASharedPool) { expect_stored({{30, 1, -1, -1}, 8, 4, -4}); }

// Only the last four pages are backed with memory.
TEST_F(KeyCacheStore, LastPagesOfALargeCache) {
  constexpr int kPageSize = 16;
  constexpr int kPageStride = 17 * kKeyWords + 5;
  for (const std::int64_t page : {harness::kTwoTo31 / kPageStride, harness::kTwoTo32 / kPageStride,
                                  std::int64_t{INT_MAX / kPageSize - 3}}) {
    const int slot = static_cast<int>(page) * kPageSize;
    expect_stored({{slot - 1, slot, -1, slot + 15, slot + 16, slot + 47},
                   kPageSize,
                   static_cast<int>(page) + 3,
                   page - 1,
                   kPageStride});
  }
}

TEST_F(KeyCacheStore, ManyBatchSizes) {
  harness::Random random(1);
  for (const int rows : harness::edge_sizes(1, 1100, {256, 1024})) {
    expect_stored(random_step(rows, random.between(1, 130)));
  }
}

TEST_F(KeyCacheStore, RepeatedCalls) {
  const Step step{{21, -1, 48}, 16};
  const auto memory = DeviceBuffer<std::uint32_t>::poisoned(step.words());
  const auto keys = DeviceBuffer<std::uint32_t>::poisoned(step.rows() * kKeyWords);
  const DeviceBuffer slots(step.slots);
  const auto store = [&] { step.run(memory, keys, slots); };
  harness::expect_no_growth(step.name(), store);

  const harness::Calls calls = harness::calls_made_by(store);
  harness::finish("storing with " + step.name());
  if (calls.count("cudaMemcpy") + calls.count("cudaDeviceSynchronize") +
          calls.count("cudaStreamSynchronize") >
      0) {
    harness::remark(
        "store_keys makes the host wait for the device. That is correct, but a server would pay "
        "for it at every step, and could not record the step as a CUDA graph.");
  }
}

TEST_F(KeyCacheStore, LargeBatch) { expect_stored(random_step(harness::kGridLimit + 2, 16)); }

// Each row goes to the slot of its own number, but for every seventh, which holds no token.
TEST_F(KeyCacheStore, LargestBatch) {
  constexpr int kRows = 1'000'000;
  constexpr int kPageSize = 16;
  Step step{std::vector<int>(kRows), kPageSize, kRows / kPageSize, 0, kPageSize * kKeyWords};
  for (int row = 0; row < kRows; ++row) step.slots[row] = row % 7 == 3 ? -1 : row;
  const DeviceBuffer slots(step.slots);
  auto keys = DeviceBuffer<std::uint32_t>::uninitialized(step.words());
  keys.fill_bytes(1);
  const auto memory = DeviceBuffer<std::uint32_t>::poisoned(step.words());
  const harness::Sample sample("a million rows", {}, [&] { step.run(memory, keys, slots); });
  const auto expected = [&](std::size_t i) {
    return step.slots[i / kKeyWords] == -1 ? UINT32_MAX : 0x01010101U;
  };
  harness::expect_right(sample.compare_to_end(memory, expected, [](std::size_t i) {
    return text("slot ", i / kKeyWords, ", word ", i % kKeyWords);
  }));
}

}  // namespace
