#include "simulator/machine/fast_path/trail.hpp"

#include <bit>

#include "simulator/machine/fast_path/reach.hpp"

namespace casebook::simulator::fast_path {
namespace {

constexpr std::uint64_t word_bits = 64;

}  // namespace

ElementSet::ElementSet(const Allocation& allocation, std::uint32_t element_size)
    : shift_(static_cast<unsigned>(std::countr_zero(element_size))),
      skew_(allocation.base % element_size),
      words_((allocation.size >> shift_) / word_bits + 2) {}

void ElementSet::add(const Reach& reach) {
  std::uint64_t* const words = words_.data();
  const auto element_at = [shift = shift_, skew = skew_](std::uint64_t offset) {
    return (offset + skew) >> shift;
  };
  reach.visit(
      [&](unsigned, std::uint64_t offset) {
        const std::uint64_t element = element_at(offset);
        const __uint128_t bits = __uint128_t{0xff} << element % word_bits;
        words[element / word_bits] |= static_cast<std::uint64_t>(bits);
        words[element / word_bits + 1] |= static_cast<std::uint64_t>(bits >> word_bits);
      },
      [&](unsigned, std::uint64_t offset) {
        const std::uint64_t element = element_at(offset);
        words[element / word_bits] |= 1ULL << element % word_bits;
      });
}

std::vector<ByteRange> ElementSet::ranges() const {
  std::vector<ByteRange> ranges;
  // The last word is empty, so every range ends.
  std::uint64_t carried = 0;
  for (std::uint64_t index = 0; index < words_.size(); ++index) {
    const std::uint64_t word = words_[index];
    for (std::uint64_t edges = word ^ (word << 1 | carried); edges != 0; edges &= edges - 1) {
      const int bit = std::countr_zero(edges);
      const std::uint64_t offset = ((index * word_bits + bit) << shift_) - skew_;
      if ((word >> bit & 1) != 0) ranges.push_back({offset});
      ranges.back().end = offset;
    }
    carried = word >> (word_bits - 1);
  }
  return ranges;
}

}  // namespace casebook::simulator::fast_path
