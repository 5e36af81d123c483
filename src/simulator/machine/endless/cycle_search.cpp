#include "simulator/machine/endless/cycle_search.hpp"

#include <algorithm>

#include "simulator/machine/async/mbarrier.hpp"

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
  tests_mbarrier_ = has_copies_ = false;
  if (memory_) memory_.emplace();
  lanes_run_ = {};
  held_warps_ = 0;
}

Block::Round CycleSearch::run_round() {
  const auto follow = [this](const Warp& warp, const Instruction& instruction, LaneMask lanes) {
    lanes_run_[warp.index()] |= warp.running().lanes;
    slice_.note(instruction, *warp.running().activation->function);
    tests_mbarrier_ |= instruction.opcode == Opcode::mbarrier_test;
    has_copies_ |= instruction.opcode == Opcode::async_copy;
    if (!path_before_leap_.empty() && !path_before_leap_.contains(&instruction))
      path_before_leap_.clear();
    if (memory_ && instruction.is_address(0)) memory_->note(warp, instruction, lanes);
  };
  const Block::Round round = run_laps({follow, lanes_take_turns_});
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

/// libcu++ reads the clock in every wait at an mbarrier, to choose how long to sleep. So time
/// stands still for a block that has one, and its state can repeat.
Block::Round CycleSearch::run_laps(const Lap& lap) {
  Lanes<std::uint64_t> clocks{};
  for (const Warp& warp : block_.warps()) clocks[warp.index()] = warp.clock;
  Block::Round round = block_.run_laps(lap, held_warps_);
  if (round.steps == 0) round = block_.run_laps(lap, 0);
  if (!block_.mbarriers().empty()) {
    for (Warp& warp : block_.warps()) warp.clock = clocks[warp.index()];
  }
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
  if (has_copies_ && slice_.includes_memory()) {
    has_given_up_ = true;
    return;
  }
  Cycle cycle{.steps = steps_, .heap = heap_};
  if (memory_) memory_->describe(slice_, cycle);
  if (!slice_.includes_clock() || outlasts_the_clock(cycle)) found_ = std::move(cycle);
}

/// Unless the block polls global memory, only time could free it, so over an hour is let pass. A
/// wait with a limit then leaves its path, and one without does not.
bool CycleSearch::outlasts_the_clock(const Cycle& cycle) {
  constexpr unsigned most_leaps = 3;
  // The low bits are for a clock of 32.
  constexpr std::uint64_t leap = (1ULL << 42) + 0x7000'0000;
  if (!path_before_leap_.empty()) return true;
  if (!tests_mbarrier_ || cycle.polls || cycle.awaits_host_memory || clock_leaps_++ == most_leaps) {
    has_given_up_ = true;
    return false;
  }
  for (const auto& [instruction, function] : slice_.executed())
    path_before_leap_.insert(instruction);
  for (Warp& warp : block_.warps()) warp.clock += leap;
  memory_.reset();
  take_snapshot(2 * steps_);
  return false;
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
