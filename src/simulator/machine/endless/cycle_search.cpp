#include "simulator/machine/endless/cycle_search.hpp"

#include <algorithm>

namespace casebook::simulator {
namespace {

/// A snapshot may come before the loop, so another is taken, and given this much more time.
constexpr std::uint64_t patience_growth = 4;

}  // namespace

CycleSearch::CycleSearch(Block& block, std::uint64_t reach) : block_(block), reach_(reach) {
  take_snapshot(0);
}

void CycleSearch::take_snapshot(std::uint64_t patience) {
  warps_.clear();
  for (const Warp& warp : block_.warps()) warps_.emplace_back(warp);
  arrivals_ = block_.arrived_lanes();
  heap_ = heap_state(block_.machine());
  patience_ = patience;
  steps_ = 0;
  slice_ = {};
  if (memory_) memory_.emplace();
  lanes_run_ = {};
  held_warps_ = 0;
}

Block::Round CycleSearch::run_round() {
  const auto follow = [this](const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    lanes_run_[warp.index()] |= warp.running().lanes;
    slice_.note(instruction, *warp.running().activation->function);
    if (memory_ && instruction.is_address(0)) memory_->note(warp, instruction, lanes);
  };
  const Lap lap{follow, lanes_take_turns_};
  Block::Round round = block_.run_laps(lap, held_warps_);
  if (round.steps == 0) round = block_.run_laps(lap, 0);
  steps_ += round.steps;
  slice_.update();
  // After a free, some of the followed words are gone.
  if (heap_ != heap_state(block_.machine())) {
    has_given_up_ = true;
    return round;
  }

  if (hold_warps_that_are_back() && round.steps != 0 && arrivals_ == block_.arrived_lanes())
    examine_return();
  if (!found_ && steps_ > patience_) try_again();
  return round;
}

/// Warps have cycles of their own lengths, so one that is back waits there for the others.
bool CycleSearch::hold_warps_that_are_back() {
  held_warps_ = 0;
  bool are_all_back = true;
  for (const Warp& warp : block_.warps()) {
    const LaneMask run = lanes_run_[warp.index()];
    const bool holds = warps_[warp.index()].holds(slice_);
    const bool all_have_run = (warp.ready() & ~run) == 0;
    // Lanes that lockstep keeps waiting may be the ones to end the loop.
    if (holds && run != 0 && !all_have_run && !lanes_take_turns_) {
      lanes_take_turns_ = true;
      patience_ = 0;
    }
    if (holds && all_have_run) held_warps_ |= 1U << warp.index();
    are_all_back &= holds && all_have_run;
  }
  return are_all_back;
}

void CycleSearch::examine_return() {
  if (slice_.includes_memory() && !memory_) {
    memory_.emplace();
    // Following memory is slow.
    take_snapshot(std::max(2 * steps_, reach_ / 8));
    return;
  }
  if (memory_) {
    if (memory_->still_differs()) return;
    memory_->widen(slice_);
    if (!hold_warps_that_are_back() || !memory_->holds(slice_, warps_)) return;
  }
  if (slice_.includes_clock()) {
    has_given_up_ = true;
    return;
  }
  found_ = Cycle{.steps = steps_, .heap = heap_};
  if (memory_) memory_->describe(slice_, *found_);
}

void CycleSearch::try_again() {
  if (patience_ >= reach_ || (memory_ && patience_ != 0)) {
    has_given_up_ = true;
    return;
  }
  const std::uint64_t least = reach_ / (patience_growth * patience_growth) + 1;
  take_snapshot(std::max(least, patience_ * patience_growth));
}

}  // namespace casebook::simulator
