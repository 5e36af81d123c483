#pragma once

#include <cstdint>
#include <vector>

#include "simulator/checks/races/copy_log.hpp"
#include "simulator/checks/races/race_judge.hpp"

namespace casebook::simulator::races {

/// An asynchronous copy can happen at any time from its start to its landing. So the histories get
/// its accesses at both, and nothing that a thread does in between orders anything with it.
class CopyRaces {
 public:
  CopyRaces(Sites& sites, HappensBefore& order, CopyLog& log, RaceReport& report, RaceJudge& judge)
      : sites_(sites), order_(order), log_(log), report_(report), judge_(judge) {}

  void begin_block(const Block& block);
  void start(const AsyncCopy& copy, AccessHistory& shared);
  /// `source` is null if the copy reads nothing.
  void land(const CopyLanding& landing, AccessHistory& shared, AccessHistory* source);
  /// Reports the copies in flight that an access of their own block meets.
  void check(const MemoryAccess& access, const Horizon& horizon) {
    if (const Seat& seat = seats_[horizon.stamp.seat()]; seat.in_flight != 0)
      check(seat, access, horizon);
  }

 private:
  struct Flight {
    const AsyncCopy* copy = nullptr;  ///< null once all its lanes have landed
    Stamp write;
    Stamp read;
    std::uint64_t source_begin = 0;  ///< all that it reads lies between these
    std::uint64_t source_end = 0;
  };
  /// One lane's copy. All zero: none.
  struct Claim {
    std::uint32_t is_made : 1 = 0;
    std::uint32_t lane : 5 = 0;
    std::uint32_t slot : 26 = 0;
  };
  struct Seat {
    std::size_t in_flight = 0;
    std::vector<Flight> flights;             ///< by slot
    std::vector<Claim> claims;               ///< for every four bytes of shared storage
    std::vector<const Allocation*> sources;  ///< of the block's copies so far
  };

  void check(const Seat& seat, const MemoryAccess& access, const Horizon& horizon);
  void check_destinations(const Seat& seat, const MemoryAccess& access, const Horizon& horizon);
  void check_source(const Flight& flight, const MemoryAccess& access, const Horizon& horizon);
  /// Returns the lanes that meet another copy.
  LaneMask claim(Seat& seat, const AsyncCopy& copy, const MemoryAccess& write,
                 const Horizon& horizon);
  void record_source(const CopyLanding& landing, const Horizon& horizon, AccessHistory& history);
  void report(const AsyncCopy& copy, const MemoryAccess& access, const Horizon& horizon,
              const Suspect& suspect);

  Sites& sites_;
  HappensBefore& order_;
  CopyLog& log_;
  RaceReport& report_;
  RaceJudge& judge_;
  std::vector<Seat> seats_;
  std::vector<Suspect> suspects_;
};

}  // namespace casebook::simulator::races
