#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "simulator/machine/block.hpp"
#include "simulator/machine/endless/cycle.hpp"
#include "simulator/machine/endless/touched_memory.hpp"

namespace casebook::simulator {

/// Runs a block for a while, in laps, to see whether it comes back to a state that it was in.
/// Registers are cheap to compare, so memory is followed only once those have repeated.
class CycleSearch {
 public:
  /// It finds a cycle of up to `reach` warp instructions.
  CycleSearch(Block& block, std::uint64_t reach);

  Block::Round run_round();
  bool has_given_up() const { return has_given_up_; }
  const std::optional<Cycle>& found() const { return found_; }

 private:
  void take_snapshot(std::uint64_t patience);
  /// Returns whether all warps are back.
  bool hold_warps_that_are_back();
  void examine_return();
  /// For a cycle that a clock steers. Returns whether it is known to hold at any later time.
  bool outlasts_the_clock(const Cycle& cycle);
  void try_again();
  Block::Round run_laps(const Lap& lap);

  Block& block_;
  std::uint64_t reach_;
  bool lanes_take_turns_ = false;
  bool has_given_up_ = false;
  std::optional<Cycle> found_;
  bool has_copies_ = false;  ///< in flight they are state that no snapshot holds
  unsigned clock_leaps_ = 0;
  /// The cycle's instructions before the last leap; emptied once any other has run.
  std::unordered_set<const Instruction*> path_before_leap_;

  // Of the snapshot, or since it.
  std::vector<WarpState> warps_;
  std::vector<LaneMask> arrivals_;
  std::pair<std::uint64_t, std::uint64_t> heap_;
  std::uint64_t patience_ = 0;
  std::uint64_t steps_ = 0;
  SteeringSlice slice_;
  bool tests_mbarrier_ = false;
  std::optional<TouchedMemory> memory_;
  Lanes<LaneMask> lanes_run_{};  ///< by warp
  std::uint32_t held_warps_ = 0;
};

}  // namespace casebook::simulator
