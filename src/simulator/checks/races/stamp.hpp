#pragma once

#include <cstdint>

#include "evidence/facts/causes.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::races {

/// Counts a launch's synchronisations and its atomic or `volatile` writes, from 1.
using Time = std::uint32_t;
using SiteId = std::uint16_t;

/// Who made an access, where in the code and when. All zero: no access.
class Stamp {
 public:
  Stamp() = default;
  /// Of lane 0.
  Stamp(Time time, SiteId site, unsigned seat, unsigned warp)
      : bits_(std::uint64_t{time} << 32 | std::uint64_t{site} << 16 | seat << 10 | warp << 5) {}

  Stamp with_lane(unsigned lane) const {
    Stamp stamp;
    stamp.bits_ = (bits_ & ~std::uint64_t{31}) | lane;
    return stamp;
  }
  Time time() const { return static_cast<Time>(bits_ >> 32); }
  SiteId site() const { return static_cast<SiteId>(bits_ >> 16); }
  unsigned seat() const { return bits_ >> 10 & 63; }
  unsigned warp() const { return bits_ >> 5 & 31; }
  unsigned lane() const { return bits_ & 31; }
  /// Seat, warp and lane in one.
  unsigned thread() const { return bits_ & 0xffff; }
  bool operator==(const Stamp&) const = default;

 private:
  static_assert(Machine::max_resident_blocks <= 64);
  std::uint64_t bits_ = 0;
};

using evidence::facts::Distance;

/// What a warp knows to lie in its past through barriers and whole-warp synchronisation alone.
struct Horizon {
  Stamp stamp;  ///< of its present access
  Time block_began = 0;
  Time block_synced = 0;
  Time warp_synced = 0;

  Distance distance_to(Stamp other, unsigned lane) const {
    if (other.seat() != stamp.seat() || other.time() < block_began) return Distance::other_block;
    if (other.warp() != stamp.warp()) return Distance::same_block;
    return other.lane() == lane ? Distance::same_thread : Distance::same_warp;
  }

  bool follows(Stamp earlier, unsigned lane) const {
    switch (distance_to(earlier, lane)) {
      case Distance::same_thread:
        return true;
      case Distance::same_warp:
        return earlier.time() < warp_synced;
      case Distance::same_block:
        return earlier.time() < block_synced;
      case Distance::other_block:
        break;
    }
    return false;
  }
};

}  // namespace casebook::simulator::races
