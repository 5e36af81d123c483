#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

/// Gives the lanes that meet their results, and tells no observer.
void exchange_values(Warp& warp, std::span<const Strand> strands, LaneMask members);

/// Completes each exchange and warp barrier that all its threads have reached.
void finish_warp_syncs(Warp& warp);

/// The lane that a shuffle reads, given its second and third source. None if that lies outside the
/// lane's segment: it then keeps its own value.
inline std::optional<unsigned> shuffle_source(Meeting mode, unsigned lane, std::uint64_t choice,
                                              std::uint64_t limits) {
  const auto self = static_cast<int>(lane);
  const auto b = static_cast<int>(choice & 31);
  const auto clamp = static_cast<int>(limits & 31);
  const auto segment = static_cast<int>(limits >> 8 & 31);
  const int bound = (self & segment) | (clamp & ~segment);
  const int source = mode == Meeting::up          ? self - b
                     : mode == Meeting::down      ? self + b
                     : mode == Meeting::butterfly ? self ^ b
                                                  : (self & segment) | (b & ~segment);
  const bool in_range = mode == Meeting::up ? source >= bound : source <= bound;
  return in_range ? std::optional(static_cast<unsigned>(source)) : std::nullopt;
}

}  // namespace casebook::simulator
