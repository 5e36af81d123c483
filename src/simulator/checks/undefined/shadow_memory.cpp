#include "simulator/checks/undefined/shadow_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace casebook::simulator::undefined {
namespace {

constexpr std::uint64_t word_bytes = 8;
constexpr std::uint64_t origin_bytes = 4;

std::uint64_t bits_at(std::uint64_t offset, std::uint32_t size) {
  return low_bytes(std::min<std::uint32_t>(size, word_bytes)) << 8 * (offset % word_bytes);
}

std::uint64_t halves_in(std::uint64_t word) {
  return static_cast<std::uint64_t>(word >> 32 != 0) + static_cast<std::uint64_t>(word << 32 != 0);
}

bool is_uniform(const Lanes<std::uint64_t>& offsets) {
  std::uint64_t differences = 0;
  for (const std::uint64_t offset : offsets) differences |= offset ^ offsets[0];
  return differences == 0;
}

}  // namespace

void ShadowMemory::reset(Owner owner, std::uint64_t begin, std::uint64_t end) {
  owner_ = owner;
  origins_.clear();
  // Whole units of the widest alignment, for is_padding.
  const std::uint64_t count = (end + 15) / 16 * 2;
  words_.assign(place(0, count), ~std::uint64_t{0});
  undefined_halves_ = 2 * words_.size();
  const auto trim = [&](std::uint64_t word) {
    const std::uint64_t start = word * word_bytes;
    const auto below = [&](std::uint64_t limit) {
      return limit <= start ? 0 : low_bytes(std::min(limit - start, word_bytes));
    };
    const std::uint64_t bits = below(end) & ~below(begin);
    undefined_halves_ -= (halves_in(words_[place(0, word)]) - halves_in(bits)) * place(0, 1);
    std::fill_n(&words_[place(0, word)], place(0, 1), bits);
  };
  for (std::uint64_t word = 0; word * word_bytes < begin; ++word) trim(word);
  for (std::uint64_t word = end / word_bytes; word < count; ++word) trim(word);
}

bool ShadowMemory::any_undefined(const Lanes<std::uint64_t>& offsets, std::uint64_t shift,
                                 std::uint32_t size, LaneMask lanes) const {
  const auto* const bytes = reinterpret_cast<const std::byte*>(words_.data());
  const auto any_of = [&]<typename Piece>(Piece, std::uint64_t start) {
    Piece found = 0;
    const auto look_at = [&](const std::byte* at) {
      Piece piece;
      std::memcpy(&piece, at, sizeof piece);
      found |= piece;
    };
    const auto look_in_lane = [&](unsigned lane, std::uint64_t offset) {
      look_at(bytes + (offset & ~(word_bytes - 1)) * warp_size + lane * word_bytes +
              offset % word_bytes);
    };
    if (owner_ == Owner::block) {
#pragma GCC unroll 32
      for (const std::uint64_t offset : offsets) look_at(bytes + start + offset);
    } else if (lanes != all_lanes) {
      for (const unsigned lane : EachLane{lanes}) look_in_lane(lane, offsets[lane] + start);
    } else if (is_uniform(offsets)) {
#pragma GCC unroll 32
      for (unsigned lane = 0; lane < warp_size; ++lane) look_in_lane(lane, offsets[0] + start);
    } else {
      for (unsigned lane = 0; lane < warp_size; ++lane) look_in_lane(lane, offsets[lane] + start);
    }
    return found != 0;
  };
  if (size == 4) return any_of(std::uint32_t{}, shift);
  if (size == 2) return any_of(std::uint16_t{}, shift);
  if (size == 1) return any_of(std::uint8_t{}, shift);
  for (std::uint64_t done = 0; done < size; done += word_bytes) {
    if (any_of(std::uint64_t{}, shift + done)) return true;
  }
  return false;
}

void ShadowMemory::define(const Lanes<std::uint64_t>& offsets, std::uint64_t shift,
                          std::uint32_t size, LaneMask lanes) {
  std::uint64_t* const words = words_.data();
  std::uint64_t cleared = 0;
  if (owner_ == Owner::block && size == 4) {
    std::byte* const bytes = reinterpret_cast<std::byte*>(words);
    // A lane that takes no part repeats one that does.
#pragma GCC unroll 8
    for (const std::uint64_t offset : offsets) {
      auto& half = *reinterpret_cast<std::uint32_t*>(bytes + (offset + shift));
      cleared += std::exchange(half, 0) != 0 ? 1 : 0;
    }
    undefined_halves_ -= cleared;
    return;
  }
  const auto clear = [&](std::uint64_t& word, std::uint64_t bits) {
    cleared += halves_in(word) - halves_in(word & ~bits);
    word &= ~bits;
  };
  const bool is_one_row = owner_ == Owner::lane && lanes == all_lanes && is_uniform(offsets);
  for (std::uint64_t done = 0; done < size; done += word_bytes) {
    if (is_one_row) {
      const std::uint64_t offset = offsets[0] + shift + done;
      std::uint64_t* row = words + place(0, offset / word_bytes);
      const std::uint64_t bits = bits_at(offset, size);
      for (unsigned lane = 0; lane < warp_size; ++lane) clear(row[lane], bits);
      continue;
    }
    for (const unsigned lane : EachLane{lanes}) {
      const std::uint64_t offset = offsets[lane] + shift + done;
      clear(words[place(lane, offset / word_bytes)], bits_at(offset, size));
    }
  }
  undefined_halves_ -= cleared;
}

Shadow ShadowMemory::read(unsigned lane, std::uint64_t offset, std::uint32_t size) const {
  const std::uint64_t word = words_[place(lane, offset / word_bytes)];
  Shadow shadow{word >> 8 * (offset % word_bytes) & low_bytes(size)};
  if (shadow.bits != 0 && !origins_.empty()) {
    const std::uint64_t first = offset + std::countr_zero(shadow.bits) / 8;
    shadow.origin = origins_[place(lane, first / origin_bytes)];
  }
  return shadow;
}

void ShadowMemory::write(unsigned lane, std::uint64_t offset, std::uint32_t size,
                         const Shadow& shadow) {
  std::uint64_t& word = words_[place(lane, offset / word_bytes)];
  const std::uint64_t bits = shadow.bits & low_bytes(size);
  undefined_halves_ -= halves_in(word);
  word = (word & ~bits_at(offset, size)) | bits << 8 * (offset % word_bytes);
  undefined_halves_ += halves_in(word);
  if (bits == 0) return;
  origins_.resize(words_.size() * word_bytes / origin_bytes);
  origins_[place(lane, offset / origin_bytes)] = shadow.origin;
  if (size > origin_bytes) origins_[place(lane, offset / origin_bytes | 1)] = shadow.origin;
}

bool ShadowMemory::is_padding(unsigned lane, std::uint64_t offset, std::uint64_t reach) const {
  const auto is_gap = [&](std::uint64_t byte) { return read(lane, byte, 1).bits != 0; };
  // The unused bits of a bit field's last byte.
  const auto bits = static_cast<std::uint8_t>(read(lane, offset, 1).bits);
  if (bits != 0xff) return std::countl_one(bits) == std::popcount(bits);
  const std::uint64_t unit = offset / reach * reach;
  std::uint64_t begin = offset;
  std::uint64_t end = offset + 1;
  while (begin > unit && is_gap(begin - 1)) --begin;
  while (end < unit + reach && is_gap(end)) ++end;
  return begin != unit && end % std::bit_ceil(end - begin + 1) == 0;
}

}  // namespace casebook::simulator::undefined
