#include "simulator/machine/grid.hpp"

#include <algorithm>
#include <utility>

#include "simulator/machine/block_sample.hpp"
#include "simulator/machine/launch_stopped.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/rivals.hpp"

namespace casebook::simulator {
namespace {

/// A block that polls memory in so many rounds may be waiting for one that has not started.
constexpr unsigned polling_rounds_per_turn = 8;

/// How many blocks the hostile schedule keeps going at once. Their registers must stay in a cache.
std::size_t interleaved_blocks(const Launch& launch) {
  constexpr unsigned threads = 8192;
  const auto [x, y, z] = launch.shape.block;
  return std::clamp(threads / (x * y * z), 2U, Machine::max_resident_blocks);
}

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
  if (machine_.rivals != nullptr) machine_.rivals->begin_launch();
  const bool is_hostile = launch_.schedule == evidence::Schedule::hostile;
  const std::size_t crowd = is_hostile ? interleaved_blocks(launch_) : 0;
  while (true) {
    while (resident_.size() < crowd && admit_block()) serve(resident_.size() - 1);
    if ((std::exchange(a_block_waits_, false) || resident_.empty()) && !admit_block()) {
      if (resident_.empty()) return;
      if (endless_watch_.are_stuck(resident_)) stall({resident_.begin(), resident_.end()});
    }
    if (is_hostile) {
      for (std::size_t place = resident_.size(); place-- > 0;) serve(place);
    } else {
      for (std::size_t place = 0; place < resident_.size();) place += serve(place) ? 0 : 1;
    }
  }
}

std::optional<std::uint64_t> Grid::next_block() {
  if (launch_.sample != nullptr) return launch_.sample->next_block();
  return next_block_ < end_block_ ? std::optional(next_block_++) : std::nullopt;
}

bool Grid::admit_block() {
  if (resident_.size() == Machine::max_resident_blocks) return false;
  const std::optional<std::uint64_t> next = next_block();
  if (!next) return false;
  const std::uint64_t number = *next;
  if (vacant_.empty()) {
    vacant_.push_back(
        &seats_.emplace_back(machine_, launch_, static_cast<unsigned>(seats_.size())));
  }
  Block& block = *resident_.emplace_back(vacant_.back());
  vacant_.pop_back();
  const auto [width, height, depth] = launch_.shape.grid;
  steps_by_seat_.resize(seats_.size());
  steps_by_seat_[block.seat()] = 0;
  endless_watch_.begin_block(block);
  block.start({static_cast<std::uint32_t>(number % width),
               static_cast<std::uint32_t>(number / width % height),
               static_cast<std::uint32_t>(number / width / height)});
  return true;
}

bool Grid::serve(std::size_t place) {
  if (!run_turn(*resident_[place])) return false;
  endless_watch_.end_block();
  vacant_.push_back(resident_[place]);
  resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(place));
  return true;
}

bool Grid::run_turn(Block& block) {
  for (unsigned polling_rounds = 0; polling_rounds < polling_rounds_per_turn;) {
    const Block::Round round = endless_watch_.run_round(block);
    count_steps(block, round.steps);
    if (block.has_ended()) {
      machine_.notify(&Observer::on_block_end, block);
      for (const Warp& warp : block.warps()) machine_.clock = std::max(machine_.clock, warp.clock);
      return true;
    }
    const Cycle* cycle = endless_watch_.cycle_of(block);
    if (round.all_threads_wait() || (cycle != nullptr && cycle->awaited.empty())) stall({&block});
    if (launch_.sample != nullptr && launch_.sample->cuts(block, steps_by_seat_[block.seat()]))
      return true;
    if (round.polled) ++polling_rounds;
    if (round.paused) {
      a_block_waits_ |= polling_rounds != 0;
      return false;
    }
  }
  a_block_waits_ = true;
  return false;
}

void Grid::count_steps(const Block& block, std::uint64_t steps) {
  constexpr std::uint64_t steps_per_report = 1 << 16;
  steps_by_seat_[block.seat()] += steps;
  if (launch_.sample != nullptr) launch_.sample->spend(steps);
  const bool is_due = steps_ % steps_per_report + steps >= steps_per_report;
  steps_ += steps;
  if (is_due) machine_.notify(&Observer::on_progress, launch_, steps_);
}

void Grid::stall(const std::vector<const Block*>& blocks) {
  if (machine_.rivals != nullptr && machine_.rivals->relent()) {
    for (const Block* block : resident_) endless_watch_.begin_block(*block);
    return;
  }
  const Cycle* cycle = endless_watch_.cycle_of(*blocks[0]);
  const bool awaits_memory = cycle != nullptr && !cycle->awaited.empty();
  const bool lacks_seats = awaits_memory && cycle->polls;
  machine_.notify(&Observer::on_stall, Stall{cycle != nullptr ? cycle->steps : 0, awaits_memory,
                                             lacks_seats ? end_block_ - next_block_ : 0, blocks});
  throw LaunchStopped{Outcome::stalled};
}

}  // namespace casebook::simulator
