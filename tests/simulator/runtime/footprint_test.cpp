#include "simulator/runtime/streams/footprint.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace casebook::simulator {
namespace {

constexpr std::uint64_t arena_bytes = 1000;

ByteRange random_range(std::mt19937& random) {
  const std::uint64_t begin = random() % arena_bytes;
  return {begin, std::min(arena_bytes, begin + 1 + random() % (random() % 4 == 0 ? 130 : 4))};
}

bool holds_byte(const Footprint& footprint, std::uint64_t byte) {
  return std::any_of(footprint.ranges.begin(), footprint.ranges.end(),
                     [&](ByteRange range) { return range.begin <= byte && byte < range.end; });
}

TEST(FootprintIndex, FindsTheFirstSharedByteAndItsOwner) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Footprint one;
    Footprint other;
    for (int i = 0; i < 20; ++i) (i % 2 == 0 ? one : other).add(random_range(random));
    const ByteRange asked = random_range(random);
    std::uint64_t first = asked.begin;
    while (first < asked.end && !holds_byte(one, first) && !holds_byte(other, first)) ++first;

    const FootprintIndex::Hit hit = FootprintIndex({&one, &other}).first_within(asked);
    ASSERT_EQ(hit.footprint != nullptr, first < asked.end);
    if (hit.footprint == nullptr) continue;
    EXPECT_EQ(hit.offset, first);
    EXPECT_TRUE(holds_byte(*hit.footprint, first));
  }
}

TEST(ByteMarks, TellsWhetherARangeHoldsANewByte) {
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    ByteMarks marks(arena_bytes);
    std::vector<char> marked(arena_bytes);
    for (int i = 0; i < 200; ++i) {
      const ByteRange range = random_range(random);
      char* begin = marked.data() + range.begin;
      char* end = marked.data() + range.end;
      ASSERT_EQ(marks.mark(range), std::count(begin, end, 0) != 0);
      std::fill(begin, end, 1);
    }
  }
}

}  // namespace
}  // namespace casebook::simulator
