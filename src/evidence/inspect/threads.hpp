#pragma once

#include <bit>
#include <cstdint>

#include "evidence/grid.hpp"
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

}  // namespace casebook::evidence::inspect
