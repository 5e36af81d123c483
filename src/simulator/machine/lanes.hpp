#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace casebook::simulator {

inline constexpr unsigned warp_size = 32;

/// One bit for each thread of a warp.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

template <typename T>
using Lanes = std::array<T, warp_size>;

constexpr LaneMask lane_bit(unsigned lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return ((lanes >> lane) & 1U) != 0; }
constexpr unsigned first_lane(LaneMask lanes) {
  return static_cast<unsigned>(std::countr_zero(lanes));
}

/// The lanes of a mask as a range: `for (unsigned lane : EachLane{mask})`.
struct EachLane {
  LaneMask remaining;

  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
  unsigned operator*() const { return first_lane(remaining); }
  void operator++() { remaining &= remaining - 1; }
  bool operator==(const EachLane&) const = default;
};

}  // namespace casebook::simulator
