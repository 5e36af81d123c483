#pragma once

#include <array>

#include "simulator/machine/lanes.hpp"

namespace casebook::simulator::fast_path {

inline constexpr unsigned most_warps = 32;
inline constexpr unsigned most_threads = most_warps * warp_size;

/// Some threads of a block, by warp.
using ThreadMasks = std::array<LaneMask, most_warps>;

/// The threads that run an instruction. There is at least one. It is small enough to be passed in
/// registers.
struct ActiveThreads {
  const LaneMask* by_warp = nullptr;
  unsigned warp_count = 0;
  bool is_whole_block = false;

  unsigned first() const {
    unsigned warp = 0;
    while (by_warp[warp] == 0) ++warp;
    return warp * warp_size + first_lane(by_warp[warp]);
  }
};

/// Thrown at anything that the fast path cannot show to be without fault.
struct GivingUp {};

inline void give_up_unless(bool condition) {
  if (!condition) [[unlikely]]
    throw GivingUp();
}

}  // namespace casebook::simulator::fast_path
