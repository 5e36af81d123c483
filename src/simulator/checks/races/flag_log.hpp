#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "simulator/checks/races/stamp.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator::races {

/// A warp's atomic or `volatile` access, which may set or read a flag, a counter or a lock.
struct FlagUse {
  FlagUse(const MemoryAccess& access, const Horizon& when);

  Horizon horizon;
  LaneMask lanes;
  evidence::Space space;
  std::uint64_t lowest;  ///< of its lanes' addresses
  std::uint64_t end;
  bool waits = false;  ///< of a read: it is more than one look through `volatile`
  Stamp block_fence;   ///< of a write: the warp's last fence or release of block scope

  /// Whether one of its lanes made that access, or is ordered after it.
  bool follows(Stamp earlier) const;
};

/// A write that came after some access, and the read by which another thread learnt of it.
struct Announcement {
  Stamp set;
  Stamp read;
  std::optional<Stamp> block_fence;  ///< between that access and the write
};

/// The latest uses of flags in each seat. It says who has heard from whom, with or without fences.
/// Adding is cheap, since most atomics are no flags, and only a suspected race pays for a search.
class FlagLog {
 public:
  void add_write(const FlagUse& write);
  void add_read(const FlagUse& read);

  /// One lane at its present access.
  struct Reader {
    Horizon horizon;
    unsigned lane;
  };
  /// Whether it comes after a read of that address which saw the write, or a later one. If the log
  /// no longer reaches back so far, the answer is yes.
  bool has_seen(const Reader& reader, Stamp write, evidence::Space space, std::uint64_t address,
                bool by_waiting) const;
  /// `block_ended`: when the block that made the access gave up its seat.
  std::optional<Announcement> announcement_of(Stamp access, Time block_ended,
                                              const Reader& reader) const;

 private:
  struct Seat {
    std::deque<FlagUse> writes;  ///< in the order of their times, as `reads` is
    std::deque<FlagUse> reads;
    Time reads_forgotten = 0;  ///< the time of the last that was dropped
  };

  Seat& seat_of(const FlagUse& use);

  std::vector<Seat> seats_;
};

}  // namespace casebook::simulator::races
