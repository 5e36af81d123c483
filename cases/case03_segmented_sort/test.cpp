#include <algorithm>
#include <climits>
#include <cstdint>
#include <vector>

#include "harness/testing.hpp"
#include "kernel.hpp"

namespace {

using harness::DeviceBuffer;
using harness::text;
using SegmentedSort = harness::DeviceTest;

// Keys on each side of the segments, which must be left alone.
constexpr std::int64_t kMargin = 8;

// Segments of these lengths, from key `start` on. Only they and the margins are backed with memory.
void expect_sorted(std::int64_t start, const std::vector<int>& lengths) {
  std::vector<std::int64_t> offsets{start};
  auto what = text("segments at offsets ", start);
  for (const int length : lengths) {
    offsets.push_back(offsets.back() + length);
    what += text(", ", offsets.back());
  }
  const std::int64_t first = std::max<std::int64_t>(start - kMargin, 0);
  const auto values = harness::random_values(offsets.back() + kMargin - first, INT_MIN, INT_MAX);
  const DeviceBuffer keys(values);
  const auto sorted = DeviceBuffer<int>::poisoned(values.size());
  std::vector<int> expected = sorted.download();

  const int segments = static_cast<int>(lengths.size());
  harness::check(sort_segments(keys.array_starting_before(first),
                               sorted.array_starting_before(first), offsets.data(), segments),
                 "sorting " + what);
  harness::finish("sorting " + what);

  for (int i = 0; i < segments; ++i) {
    const std::int64_t begin = offsets[i] - first;
    std::copy_n(values.begin() + begin, lengths[i], expected.begin() + begin);
    std::sort(expected.begin() + begin, expected.begin() + begin + lengths[i]);
  }
  harness::expect_matches(what, sorted.download(), expected,
                          [&](std::int64_t i) { return text("key ", first + i); });
}

TEST_F(SegmentedSort, ShortSegments) {
  expect_sorted(0, {100, 0, 1, 37, 60});
  expect_sorted(3, {50});
}

TEST_F(SegmentedSort, LongSegments) { expect_sorted(0, {6000, 90, 40, 6100}); }

TEST_F(SegmentedSort, PartOfALargeBuffer) { expect_sorted(60'000'000, {20, 6000}); }

}  // namespace
