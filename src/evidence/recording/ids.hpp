#pragma once

#include <cstdint>

namespace casebook::evidence::recording {

/// A position in one of a recording's tables.
using Id = std::uint32_t;
inline constexpr Id none = ~Id{0};

using LaneMask = std::uint32_t;
inline constexpr unsigned lanes_in_a_warp = 32;

struct Line {
  Id file = none;  ///< of Recording::files
  int number = 0;

  bool operator==(const Line&) const = default;
};

/// One thread, in one of its visits.
struct Spot {
  Id visit = none;
  std::uint8_t lane = 0;
  Id access = none;  ///< of Recording::accesses, if one is meant
};

}  // namespace casebook::evidence::recording
