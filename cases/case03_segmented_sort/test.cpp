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
using Offsets = std::vector<std::int64_t>;
using SegmentedSort = harness::DeviceTest;

// Keys on each side of the segments, which must be left alone.
constexpr std::int64_t kMargin = 8;

std::string name_of(const Offsets& offsets) {
  constexpr std::size_t kListed = 6;
  auto name = text("segments at offsets ", offsets[0]);
  for (std::size_t i = 1; i < std::min(offsets.size(), kListed); ++i)
    name += text(", ", offsets[i]);
  if (offsets.size() <= kListed) return name;
  return text(offsets.size() - 1, " ", name, " and on to ", offsets.back());
}

void sort_all(const int* keys, int* sorted, const Offsets& offsets) {
  const int segments = static_cast<int>(offsets.size()) - 1;
  harness::check(sort_segments(keys, sorted, offsets.data(), segments),
                 "sorting " + name_of(offsets));
}

// Segments of these lengths, from key `start` on. Only they and the margins are backed with memory.
void expect_sorted(std::int64_t start, const std::vector<int>& lengths) {
  Offsets offsets{start};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  const std::string what = name_of(offsets);
  const std::int64_t first = std::max<std::int64_t>(start - kMargin, 0);
  const auto values = harness::random_values(offsets.back() + kMargin - first, INT_MIN, INT_MAX);
  const DeviceBuffer keys(values);
  const auto sorted = DeviceBuffer<int>::poisoned(values.size());
  std::vector<int> expected = sorted.download();

  const harness::Calls calls = harness::calls_made_by([&] {
    sort_all(keys.array_starting_before(first), sorted.array_starting_before(first), offsets);
  });
  const bool has_waited = cudaStreamQuery(nullptr) != cudaErrorNotReady;
  harness::finish("sorting " + what);
  if (!has_waited) ADD_FAILURE() << what << ": the call returned before the result was ready";
  if (calls.launches.empty() && offsets.back() - start > 1000) {
    ADD_FAILURE() << what << ": no kernel ran, so they were not sorted on the device";
  }

  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::int64_t begin = offsets[i] - first;
    std::copy_n(values.begin() + begin, lengths[i], expected.begin() + begin);
    std::sort(expected.begin() + begin, expected.begin() + begin + lengths[i]);
  }
  const auto describe = [&](std::int64_t i) { return text("key ", first + i); };
  harness::expect_matches(what, sorted.download(), expected, describe);
  harness::expect_matches("the input of " + what, keys.download(), values, describe);
}

TEST_F(SegmentedSort, ShortSegments) {
  expect_sorted(0, {100, 0, 1, 37, 60});
  expect_sorted(3, {50});
  expect_sorted(7, {31, 32, 33});
}

TEST_F(SegmentedSort, NothingToSort) {
  expect_sorted(0, {});
  expect_sorted(5, {0, 0, 0});
}

TEST_F(SegmentedSort, LongSegments) { expect_sorted(0, {6000, 90, 40, 6100}); }

TEST_F(SegmentedSort, PartOfALargeBuffer) { expect_sorted(60'000'000, {20, 6000}); }

TEST_F(SegmentedSort, RepeatedCalls) {
  const Offsets offsets{0, 5, 12};
  const DeviceBuffer keys(harness::random_values(offsets.back(), INT_MIN, INT_MAX));
  const auto sorted = DeviceBuffer<int>::poisoned(keys.size());
  harness::expect_no_growth(name_of(offsets),
                            [&] { sort_all(keys.data(), sorted.data(), offsets); });
}

// Each segment holds one value, but for a few smaller ones at its end: the host needs no gigabytes.
TEST_F(SegmentedSort, LargeAsReported) {
  constexpr std::int64_t kLength = 10'000'000;
  constexpr int kFiller = 0x01010101;
  auto smaller = harness::random_values(32, INT_MIN, -2);
  auto keys = DeviceBuffer<int>::uninitialized(100 * kLength);
  keys.fill_bytes(1);
  Offsets offsets{0};
  for (int segment = 0; segment < 100; ++segment) {
    offsets.push_back(offsets.back() + kLength);
    keys.upload(smaller, offsets.back() - smaller.size());
  }
  const auto sorted = DeviceBuffer<int>::poisoned(keys.size());
  const harness::Sample sample("a billion keys in 100 segments", {{0, 0, 0}},
                               [&] { sort_all(keys.data(), sorted.data(), offsets); });

  std::sort(smaller.begin(), smaller.end());
  const auto expected = [&](std::size_t i) {
    return i % kLength < smaller.size() ? smaller[i % kLength] : kFiller;
  };
  harness::expect_right(
      sample.compare(sorted, expected, [](std::size_t i) { return text("key ", i); }));
}

// With several hundred segments, CUB groups them by length and has a kernel for each group.
TEST_F(SegmentedSort, LargeNumberOfSegments) {
  auto lengths = harness::random_values(1101, 0, 12);
  lengths[3] = 300;
  lengths[700] = 6000;
  expect_sorted(1000, lengths);
}

// Half of them are more than 2^16. Only the first and the last hold keys.
TEST_F(SegmentedSort, LargeNumberOfEmptySegments) {
  std::vector<int> lengths(2 * (harness::kGridLimit + 2));
  lengths.front() = lengths.back() = 20;
  expect_sorted(0, lengths);
}

TEST_F(SegmentedSort, LargeOffsets) {
  if (CUDART_VERSION < 13000) {
    expect_sorted(harness::kTwoTo31 - 7000, {20, 6000});
    return harness::remark(
        "Before CUDA 13, CUB counts keys in an int, so no offset past 2^31 was tried.");
  }
  expect_sorted(harness::kTwoTo31 - 100, {20, 6000});
  expect_sorted(harness::kTwoTo32 - 100, {20, 6000});
}

}  // namespace
