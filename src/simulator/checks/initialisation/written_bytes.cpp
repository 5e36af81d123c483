#include "simulator/checks/initialisation/written_bytes.hpp"

#include <algorithm>
#include <bit>

namespace casebook::simulator {
namespace {

constexpr std::uint64_t word_bits = 64;
constexpr std::uint64_t every_bit = ~std::uint64_t{0};

}  // namespace

void WrittenBytes::make_bits() {
  // A mapping for each small allocation would exhaust the process's mappings.
  constexpr std::uint64_t most_words_on_heap = 8192;
  const std::uint64_t words = size_ / word_bits + 1;
  if (words <= most_words_on_heap) {
    few_bits_.assign(words, 0);
    bits_ = few_bits_.data();
  } else {
    many_bits_ = LazyPages(words * sizeof(std::uint64_t));
    bits_ = reinterpret_cast<std::uint64_t*>(many_bits_.data());
  }
  if (is_complete()) std::fill_n(bits_, words, every_bit);
}

void WrittenBytes::assign(std::uint64_t begin, std::uint64_t end, bool written) {
  if (count_ == (written ? size_ : 0)) return;
  if (end - begin == size_) {
    count_ = written ? size_ : 0;
  } else {
    if (bits_ == nullptr) make_bits();
    while (begin < end) {
      const std::uint64_t length = std::min(end - begin, word_bits - begin % word_bits);
      const std::uint64_t range = every_bit >> (word_bits - length) << begin % word_bits;
      std::uint64_t& word = bits_[begin / word_bits];
      const std::uint64_t changed = range & (written ? ~word : word);
      if (changed != 0) word ^= changed;
      count_ += written ? std::popcount(changed) : -std::popcount(changed);
      begin += length;
    }
  }
  if (count_ != 0 && !is_complete()) return;
  bits_ = nullptr;
  few_bits_ = std::vector<std::uint64_t>();
  many_bits_ = {};
}

std::uint64_t WrittenBytes::find(std::uint64_t begin, std::uint64_t end, bool written) const {
  if (bits_ == nullptr) return is_complete() == written ? begin : end;
  for (; begin < end; begin += word_bits - begin % word_bits) {
    const std::uint64_t word = bits_[begin / word_bits];
    const std::uint64_t matches = (written ? word : ~word) >> begin % word_bits;
    if (matches != 0) return std::min(end, begin + std::countr_zero(matches));
  }
  return end;
}

std::optional<WrittenBytes::Gap> WrittenBytes::first_gap(std::uint64_t begin,
                                                         std::uint64_t end) const {
  const std::uint64_t first = find(begin, end, false);
  if (first == end) return std::nullopt;
  return Gap{first, find(first, end, true)};
}

void WrittenBytes::copy(std::uint64_t begin, const WrittenBytes& source, std::uint64_t source_begin,
                        std::uint64_t length) {
  std::vector<Gap> gaps;
  const std::uint64_t source_end = source_begin + length;
  for (std::uint64_t next = source_begin; const auto gap = source.first_gap(next, source_end);) {
    gaps.push_back({gap->begin - source_begin + begin, gap->end - source_begin + begin});
    next = gap->end;
  }
  note_store_size(source.widest_store_);
  std::uint64_t next = begin;
  for (const Gap gap : gaps) {
    assign(next, gap.begin, true);
    assign(gap.begin, gap.end, false);
    next = gap.end;
  }
  assign(next, begin + length, true);
}

bool WrittenBytes::is_padding(Gap gap) const {
  constexpr std::uint64_t widest_alignment = 16;
  const std::uint64_t reach = std::min<std::uint64_t>(widest_store_, widest_alignment);
  if (reach == 0) return false;
  // The caller saw the gap through one access. It may reach further, but padding stays within one
  // aligned unit, and what follows that unit may be the next element, yet to be written.
  const std::uint64_t unit = gap.begin / reach * reach;
  while (gap.begin > unit && first_gap(gap.begin - 1, gap.begin)) --gap.begin;
  if (gap.begin == unit || gap.end > unit + reach) return false;
  gap.end = find(gap.end, std::min(size_, unit + reach), true);
  return gap.end % std::bit_ceil(gap.end - gap.begin + 1) == 0;
}

}  // namespace casebook::simulator
