#include "simulator/machine/grid.hpp"

#include <algorithm>

#include "simulator/machine/block_sample.hpp"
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
  while (true) {
    const bool has_room = resident_.size() < Machine::max_resident_blocks;
    if (const auto number = has_room ? next_block() : std::nullopt) admit_block(*number);
    if (resident_.empty()) return;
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

std::optional<std::uint64_t> Grid::next_block() {
  if (launch_.sample != nullptr) return launch_.sample->next_block();
  return next_block_ < end_block_ ? std::optional(next_block_++) : std::nullopt;
}

void Grid::admit_block(std::uint64_t number) {
  if (vacant_.empty()) {
    vacant_.push_back(
        &seats_.emplace_back(machine_, launch_, static_cast<unsigned>(seats_.size())));
  }
  Block& block = *resident_.emplace_back(vacant_.back());
  vacant_.pop_back();
  const auto [width, height, depth] = launch_.shape.grid;
  steps_by_seat_.resize(seats_.size());
  steps_by_seat_[block.seat()] = 0;
  block.start({static_cast<std::uint32_t>(number % width),
               static_cast<std::uint32_t>(number / width % height),
               static_cast<std::uint32_t>(number / width / height)});
}

bool Grid::run_turn(Block& block) {
  for (unsigned polling_rounds = 0; polling_rounds < polling_rounds_per_turn;) {
    const Block::Round round = block.run_round();
    steps_by_seat_[block.seat()] += round.steps;
    if (launch_.sample != nullptr) launch_.sample->spend(round.steps);
    if (block.has_ended()) {
      machine_.notify(&Observer::on_block_end, block);
      for (const Warp& warp : block.warps()) machine_.clock = std::max(machine_.clock, warp.clock);
      steps_since_progress_ = 0;
      return true;
    }
    if (round.steps == 0) stall(false, {&block});
    if (launch_.sample != nullptr && launch_.sample->cuts(steps_by_seat_[block.seat()]))
      return true;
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
