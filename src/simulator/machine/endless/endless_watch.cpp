#include "simulator/machine/endless/endless_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "evidence/simulator_log.hpp"

namespace casebook::simulator {
namespace {

/// Warp instructions of each warp before its block's first search. The gaps then double.
constexpr std::uint64_t first_patience_per_warp = 32768;
/// A search takes about one part in so many of the gap before it.
constexpr std::uint64_t search_share = 32;
/// Polling is a sign of a cycle, so its instructions count so many times.
constexpr std::uint64_t polling_weight = 8;

evidence::Frames place_of(const Block& block) {
  for (const Warp& warp : block.warps()) {
    for (const Strand& strand : warp.parked()) {
      if (strand.state == Strand::State::ready) return strand.frames();
    }
  }
  return {};
}

}  // namespace

std::uint64_t EndlessWatch::first_patience(const Block& block) const {
  // A sampled block is soon cut short.
  return first_patience_per_warp * (launch_.sample != nullptr ? 1 : block.warps().size());
}

void EndlessWatch::begin_block(const Block& block) {
  if (seats_.size() <= block.seat()) seats_.resize(block.seat() + 1);
  seats_[block.seat()] = {.patience = first_patience(block)};
}

void EndlessWatch::end_block() {
  search_.reset();
  expects_cycles_ = false;
  steps_without_end_ = 0;
}

const Cycle* EndlessWatch::cycle_of(const Block& block) const {
  const std::optional<Cycle>& cycle = seats_[block.seat()].cycle;
  return cycle ? &*cycle : nullptr;
}

Block::Round EndlessWatch::run_round(Block& block) {
  Watched& watched = seats_[block.seat()];
  if (watched.cycle && !watched.cycle->still_holds(block.machine())) {
    watched = {.patience = first_patience(block), .is_new = false};
  }
  if (watched.cycle) {
    // It runs on a little, since another block may wait for what it writes.
    const Lap lap{[](const Warp&, const Instruction&, LaneMask) {}, true};
    const std::uint64_t steps = block.run_laps(lap, 0).steps;
    steps_without_end_ += steps;
    return {.steps = steps, .paused = steps != 0, .polled = true};
  }
  if (const std::uint64_t reach = search_ ? 0 : due_search(block)) {
    search_.emplace(block, reach_ = reach);
  }
  if (search_) return search_round(block);

  const Block::Round round = block.run_round();
  watched.steps += round.steps * (round.polled ? polling_weight : 1);
  steps_without_end_ += round.steps;
  return round;
}

std::uint64_t EndlessWatch::due_search(const Block& block) {
  Watched& watched = seats_[block.seat()];
  const std::uint64_t least = first_patience_per_warp * block.warps().size() / search_share;
  is_last_search_ = is_over_budget();
  if (is_last_search_) return std::max(least, steps_without_end_ / 8);
  // Where one block is stuck the next often is, and the proof needs them all.
  if (expects_cycles_ && std::exchange(watched.is_new, false)) return reach_;
  if (watched.steps < watched.patience) return 0;
  watched.patience *= 2;
  return std::max(least, std::exchange(watched.steps, 0) / search_share);
}

Block::Round EndlessWatch::search_round(Block& block) {
  const Block::Round round = search_->run_round();
  if (!search_->found() && !search_->has_given_up()) return round;
  seats_[block.seat()].cycle = search_->found();
  expects_cycles_ |= search_->found().has_value();
  if (!search_->found() && is_last_search_ && !block.has_ended()) stop_at_budget(block);
  search_.reset();
  return round;
}

bool EndlessWatch::are_stuck(std::span<Block* const> blocks) const {
  const auto is_circling = [this](const Block* block) {
    const Cycle* cycle = cycle_of(*block);
    return cycle != nullptr && cycle->still_holds(block->machine());
  };
  if (!std::all_of(blocks.begin(), blocks.end(), is_circling)) return false;

  std::unordered_set<MemoryWord> written;
  bool polls = false;
  bool awaits_host_memory = false;
  for (const Block* block : blocks) {
    const Cycle& cycle = *cycle_of(*block);
    written.insert(cycle.written.begin(), cycle.written.end());
    polls |= cycle.polls;
    awaits_host_memory |= cycle.awaits_host_memory;
  }
  const auto awaits_a_writer = [&](const Block* block) {
    const auto& awaited = cycle_of(*block)->awaited;
    return std::any_of(awaited.begin(), awaited.end(),
                       [&](const auto& word) { return written.contains(word.first); });
  };
  if (polls && launch_.only_block && launch_.shape.grid != Index3{1, 1, 1}) {
    throw Unsupported("running one block alone when it waits for others", place_of(*blocks[0]));
  }
  const bool may_be_freed =
      (polls && launch_.sample != nullptr) ||
      std::any_of(blocks.begin(), blocks.end(), awaits_a_writer) ||
      (awaits_host_memory && launch_.host_runs_on != nullptr && launch_.host_runs_on());
  if (may_be_freed && launch_.sample == nullptr && is_over_budget()) stop_at_budget(*blocks[0]);
  // The host's last thread may have written and ended since the first look.
  return !may_be_freed && std::all_of(blocks.begin(), blocks.end(), is_circling);
}

void EndlessWatch::stop_at_budget(const Block& block) const {
  throw Unsupported(
      fmt::format("a launch in which no block ends within {} warp instructions, the limit in {}",
                  launch_.budget.value_or(0), evidence::simulator_log::budget_variable),
      place_of(block));
}

}  // namespace casebook::simulator
