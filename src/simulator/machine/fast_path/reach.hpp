#pragma once

#include <cstdint>

#include "simulator/machine/fast_path/spread.hpp"

namespace casebook::simulator::fast_path {

/// Where in one object the threads of a block make an access. All of it is valid.
struct Reach {
  ActiveThreads active;
  std::uint64_t first;  ///< in bytes from the object's start; a thread's offset is added to it
  const Spread& spread;
  std::uint32_t size;

  std::uint64_t begin() const { return first + spread.lowest; }
  std::uint64_t end() const { return first + spread.highest + size; }
  bool has_contiguous_octets() const {
    return spread.octet_stride == static_cast<std::int32_t>(size);
  }

  /// Calls `visit_octet(thread, offset)` for the first of each eight threads whose bytes lie side
  /// by side, and `visit_thread(thread, offset)` for each other thread.
  template <typename VisitOctet, typename VisitThread>
  [[gnu::always_inline]] void visit(VisitOctet visit_octet, VisitThread visit_thread) const {
    const std::int32_t* const offsets = spread.offsets.data();
    const std::uint64_t base = first;
    const bool has_octets = has_contiguous_octets();
    const ActiveThreads threads = active;
    for (unsigned warp = 0; warp < threads.warp_count; ++warp) {
      const unsigned lead = warp * warp_size;
      LaneMask lanes = threads.by_warp[warp];
      if (lanes == all_lanes && has_octets) {
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < warp_size; lane += octet_size)
          visit_octet(lead + lane, base + offsets[lead + lane]);
        continue;
      }
      if (lanes == all_lanes) {
#pragma GCC unroll 4
        for (unsigned thread = lead; thread < lead + warp_size; ++thread)
          visit_thread(thread, base + offsets[thread]);
        continue;
      }
      for (unsigned lane = 0; has_octets && lane < warp_size; lane += octet_size) {
        if ((lanes >> lane & 0xff) != 0xff) continue;
        visit_octet(lead + lane, base + offsets[lead + lane]);
        lanes &= ~(0xffU << lane);
      }
      for (const unsigned lane : EachLane{lanes})
        visit_thread(lead + lane, base + offsets[lead + lane]);
    }
  }
};

}  // namespace casebook::simulator::fast_path
