#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using KeyCacheStore = harness::DeviceTest;

constexpr int kPages = 4;

// Runs one step on the last layer of a pool that holds `layers` caches, all full of earlier keys.
void expect_stored(const std::vector<int>& slots, int page_size, int layers = 1) {
  std::string input = harness::text("pages of ", page_size, " keys, slots");
  for (const int slot : slots) input += harness::text(' ', slot);
  const int page_stride = (page_size + 1) * kKeyWords;
  const int layer_words = kPages * page_stride;
  const int cache_start = (layers - 1) * layer_words;
  const int rows = static_cast<int>(slots.size());

  auto expected = harness::random_values<std::uint32_t>(layers * layer_words, 1000, 9999);
  const auto keys = harness::random_values<std::uint32_t>(rows * kKeyWords, 0, 999, 2);
  const harness::DeviceBuffer pool(expected);
  const harness::DeviceBuffer device_keys(keys);
  const harness::DeviceBuffer device_slots(slots);
  store_keys({pool.data() + cache_start, kPages, page_size, page_stride}, device_keys.data(),
             device_slots.data(), rows);
  harness::finish("storing with " + input);

  for (int row = 0; row < rows; ++row) {
    const int slot = slots[row];
    if (slot == -1) continue;
    const int start = cache_start + slot / page_size * page_stride + slot % page_size * kKeyWords;
    std::copy_n(&keys[row * kKeyWords], kKeyWords, &expected[start]);
  }
  harness::expect_matches(input, pool.download(), expected, [&](std::size_t i) {
    return harness::text("layer ", i / layer_words, ", page ", i % layer_words / page_stride,
                         ", position ", i % page_stride / kKeyWords, ", word ", i % kKeyWords);
  });
}

TEST_F(KeyCacheStore, BusyServer) {
  expect_stored({17, 0, 63, 16, 15, 40, 2, 33}, 16);
  expect_stored({11, 4, 0, 7}, 3);
}

TEST_F(KeyCacheStore, QuietServer) {
  expect_stored({21, 5, 48, -1}, 16);
  expect_stored({-1, 0, -1, 9, 63, -1, -1, -1}, 16);
  expect_stored({-1, 2}, 1);
}

TEST_F(KeyCacheStore, LayerOfASharedPool) { expect_stored({30, 1, -1, -1}, 8, 2); }

}  // namespace
