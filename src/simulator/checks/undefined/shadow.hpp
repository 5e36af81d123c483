#pragma once

#include <cstdint>

#include "simulator/machine/lanes.hpp"

// A shadow says which bits of a value are undefined, and where they came from.
namespace casebook::simulator::undefined {

struct Origin {
  /// What has become of the bits. Of two origins that meet in one value, the greater is kept.
  enum class State : std::uint8_t { padding, copied, computed };

  std::uint32_t site = 0;    ///< see Sites; 0 for bytes that no thread has read yet
  std::uint32_t detail = 0;  ///< the byte's offset in its object, or a shuffle's mask
  std::uint16_t thread = 0;  ///< its number in the block
  std::uint8_t source_lane = 0;
  State state = State::copied;
};

struct Shadow {
  std::uint64_t bits = 0;
  Origin origin;  ///< meaningless if no bit is set

  void join(const Shadow& other) {
    if (other.bits != 0 && (bits == 0 || other.origin.state > origin.state)) origin = other.origin;
    bits |= other.bits;
  }
};

/// Of a register.
struct WarpShadow {
  LaneMask lanes = 0;  ///< those with an undefined bit; the others' entries mean nothing
  Lanes<Shadow> each;

  Shadow at(unsigned lane) const { return has_lane(lanes, lane) ? each[lane] : Shadow{}; }
  void set(unsigned lane, const Shadow& shadow) {
    each[lane] = shadow;
    lanes = shadow.bits != 0 ? lanes | lane_bit(lane) : lanes & ~lane_bit(lane);
  }
};

constexpr std::uint64_t low_bytes(std::uint64_t count) {
  return ~std::uint64_t{0} >> (64 - 8 * count);
}

}  // namespace casebook::simulator::undefined
