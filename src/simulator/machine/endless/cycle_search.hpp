#pragma once

#include <cstdint>
#include <optional>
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
  void try_again();

  Block& block_;
  std::uint64_t reach_;
  bool lanes_take_turns_ = false;
  bool has_given_up_ = false;
  std::optional<Cycle> found_;

  // Of the snapshot, or since it.
  std::vector<WarpState> warps_;
  std::vector<LaneMask> arrivals_;
  std::pair<std::uint64_t, std::uint64_t> heap_;
  std::uint64_t patience_ = 0;
  std::uint64_t steps_ = 0;
  SteeringSlice slice_;
  std::optional<TouchedMemory> memory_;
  Lanes<LaneMask> lanes_run_{};  ///< by warp
  std::uint32_t held_warps_ = 0;
};

}  // namespace casebook::simulator
