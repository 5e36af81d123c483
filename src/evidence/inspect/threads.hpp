#pragma once

#include <bit>
#include <cstdint>

#include "evidence/recording/recording.hpp"

namespace casebook::evidence::inspect {

using recording::Id;
using recording::LaneMask;
using recording::lanes_in_a_warp;
using recording::Line;
using recording::none;
using recording::Recording;

/// A thread by its number in the block, where x counts fastest.
struct Thread {
  std::uint32_t number = 0;

  static Thread of(unsigned warp, unsigned lane) { return {warp * lanes_in_a_warp + lane}; }
  unsigned warp() const { return number / lanes_in_a_warp; }
  unsigned lane() const { return number % lanes_in_a_warp; }
  bool is_in(LaneMask lanes) const { return (lanes >> lane() & 1U) != 0; }
  /// Where its part stands among those of `lanes`.
  unsigned rank_in(LaneMask lanes) const {
    return static_cast<unsigned>(std::popcount(lanes & ((1U << lane()) - 1)));
  }
  bool operator==(const Thread&) const = default;
};

template <typename Visitor>
void for_each_lane(LaneMask lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

inline std::uint64_t volume(const Index3& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

inline bool lies_in(const Index3& index, const Index3& shape) {
  return index[0] < shape[0] && index[1] < shape[1] && index[2] < shape[2];
}

inline std::uint64_t number_in(const Index3& shape, const Index3& index) {
  return (std::uint64_t{index[2]} * shape[1] + index[1]) * shape[0] + index[0];
}

inline Index3 index_in(const Index3& shape, std::uint64_t number) {
  return {static_cast<std::uint32_t>(number % shape[0]),
          static_cast<std::uint32_t>(number / shape[0] % shape[1]),
          static_cast<std::uint32_t>(number / shape[0] / shape[1])};
}

}  // namespace casebook::evidence::inspect
