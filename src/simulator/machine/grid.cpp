#include "simulator/machine/grid.hpp"

#include <algorithm>

#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

/// A block that polls memory in so many rounds may be waiting for one that has not started.
constexpr unsigned polling_rounds_per_turn = 8;

}  // namespace

Grid::Grid(Machine& machine, const Launch& launch) : machine_(machine), launch_(launch) {
  const auto [width, height, depth] = launch.shape.grid;
  end_block_ = std::uint64_t{width} * height * depth;
  if (!launch.only_block) return;
  const auto [x, y, z] = *launch.only_block;
  next_block_ = (std::uint64_t{z} * height + y) * width + x;
  end_block_ = next_block_ + (x < width && y < height && z < depth ? 1 : 0);
}

void Grid::run() {
  while (next_block_ < end_block_ || !resident_.empty()) {
    const bool has_room = resident_.size() < Machine::max_resident_blocks;
    if (next_block_ < end_block_ && has_room) admit_block();
    for (std::size_t i = 0; i < resident_.size();) {
      if (run_turn(*resident_[i])) {
        vacant_.push_back(resident_[i]);
        resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(i));
      } else {
        ++i;
      }
    }
  }
}

void Grid::admit_block() {
  if (vacant_.empty()) {
    vacant_.push_back(
        &seats_.emplace_back(machine_, launch_, static_cast<unsigned>(seats_.size())));
  }
  Block& block = *resident_.emplace_back(vacant_.back());
  vacant_.pop_back();
  const auto [width, height, depth] = launch_.shape.grid;
  const std::uint64_t number = next_block_++;
  block.start({static_cast<std::uint32_t>(number % width),
               static_cast<std::uint32_t>(number / width % height),
               static_cast<std::uint32_t>(number / width / height)});
}

bool Grid::run_turn(Block& block) {
  for (unsigned polling_rounds = 0; polling_rounds < polling_rounds_per_turn;) {
    const Block::Round round = block.run_round();
    if (block.has_ended()) {
      machine_.notify(&Observer::on_block_end, block);
      for (const Warp& warp : block.warps()) machine_.clock = std::max(machine_.clock, warp.clock);
      steps_since_progress_ = 0;
      return true;
    }
    if (round.steps == 0) stall(false, {&block});
    steps_since_progress_ += round.steps;
    if (steps_since_progress_ > launch_.budget) stall(true, {resident_.begin(), resident_.end()});
    if (round.polled) ++polling_rounds;
  }
  return false;
}

void Grid::stall(bool over_budget, const std::vector<const Block*>& blocks) const {
  machine_.notify(&Observer::on_stall, Stall{over_budget, blocks});
  throw LaunchStopped{Outcome::stalled};
}

}  // namespace casebook::simulator
