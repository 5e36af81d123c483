#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "simulator/machine/block.hpp"
#include "simulator/machine/endless/endless_watch.hpp"
#include "simulator/machine/launch.hpp"

namespace casebook::simulator {

/// Schedules the blocks of a launch. They start in order, and each runs to its end unless it waits
/// for another or, under the hostile schedule, pauses.
class Grid {
 public:
  Grid(Machine& machine, const Launch& launch);

  /// Throws LaunchStopped and Unsupported.
  void run();

 private:
  /// The number of the block to start; none if no more will.
  std::optional<std::uint64_t> next_block();
  /// Returns whether there was a block to start, and a seat for it.
  bool admit_block();
  /// Gives that one of the resident blocks a turn. Returns whether it has left its seat.
  bool serve(std::size_t place);
  /// Returns whether the block has ended, or has been cut short.
  bool run_turn(Block& block);
  void count_steps(const Block& block, std::uint64_t steps);
  /// Ends the launch, unless it is only the rivals that hold those blocks up.
  void stall(const std::vector<const Block*>& blocks);

  Machine& machine_;
  const Launch& launch_;
  std::uint64_t next_block_ = 0;
  std::uint64_t end_block_ = 0;
  std::uint64_t steps_ = 0;
  EndlessWatch endless_watch_{launch_};
  bool a_block_waits_ = false;  ///< since the last one started
  std::deque<Block> seats_;
  std::vector<std::uint64_t> steps_by_seat_;  ///< of the block that has it
  std::vector<Block*> resident_;
  std::vector<Block*> vacant_;
};

}  // namespace casebook::simulator
