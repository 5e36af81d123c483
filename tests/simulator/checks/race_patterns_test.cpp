// The race check keeps rows, octets and single lanes each in its own way. All must agree with the
// definition, and so must a page that changes from one to another.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <map>
#include <random>
#include <set>

#include "simulator/checks/checked_kernel.hpp"

namespace casebook::testing {
namespace {

constexpr unsigned pattern_threads = 64;

/// The threads below `threads` access element (thread ^ flip) * stride + first.
struct AccessPattern {
  bool writes;
  unsigned size;
  unsigned flip;
  unsigned stride;
  unsigned first;
  unsigned threads;

  unsigned offset(unsigned thread) const { return ((thread ^ flip) * stride + first) * size; }

  /// No two stores write the same value, which would be benign.
  std::string code(unsigned number) const {
    return fmt::format(R"(
      xor.b32 %r1, %thread, {}; mad.lo.u32 %r1, %r1, {}, {}; mad.wide.u32 %rd1, %r1, {}, %words;
      add.u32 %r2, %thread, {}; mul.lo.u32 %r2, %r2, 0x01010101;
      setp.lt.u32 %p1, %thread, {};
      @%p1 {}.global.u{} {};)",
                       flip, stride, first, size, 1 + number * pattern_threads, threads,
                       writes ? "st" : "ld", 8 * size, writes ? "[%rd1], %r2" : "%r3, [%rd1]");
  }
};

bool has_conflict(const std::vector<AccessPattern>& patterns) {
  std::map<unsigned, std::set<unsigned>> users;
  std::set<unsigned> written;
  for (const AccessPattern& pattern : patterns) {
    for (unsigned byte = 0; byte < pattern.threads * pattern.size; ++byte) {
      const unsigned thread = byte / pattern.size;
      const unsigned offset = pattern.offset(thread) + byte % pattern.size;
      users[offset].insert(thread);
      if (pattern.writes) written.insert(offset);
    }
  }
  return std::ranges::any_of(written, [&](unsigned offset) { return users[offset].size() > 1; });
}

TEST(RacePatterns, AreRacesJustWhereTwoThreadsShareAWrittenByte) {
  std::mt19937 random(14);
  const auto one_of = [&](std::initializer_list<unsigned> choices) {
    return choices.begin()[random() % choices.size()];
  };
  std::array<int, 2> seen{};
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<AccessPattern> patterns;
    std::string code;
    for (unsigned number = 0; number < 3; ++number) {
      patterns.push_back({random() % 2 == 0, one_of({4, 4, 4, 4, 2}),
                          one_of({0, 0, 0, 0, 1, 8, 32}), one_of({1, 1, 1, 1, 2}),
                          one_of({0, 0, 0, 8, 63, 64, 128, 256}), one_of({64, 64, 64, 40, 13})});
      code += patterns.back().code(number);
    }
    const bool is_racy = has_conflict(patterns);
    ++seen[is_racy ? 1 : 0];
    ASSERT_EQ(CheckedKernel(code).check(pattern_threads), is_racy ? "race@0 " : "") << code;
  }
  EXPECT_THAT(seen, ::testing::Each(::testing::Gt(50)));
}

}  // namespace
}  // namespace casebook::testing
