#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "simulator/machine/block.hpp"
#include "simulator/machine/endless/cycle_search.hpp"

namespace casebook::simulator {

/// Runs the rounds of a launch's blocks, and spends a small share of a long block's time on a
/// search for a cycle. Only a cycle makes a launch endless: length alone proves nothing.
class EndlessWatch {
 public:
  explicit EndlessWatch(const Launch& launch) : launch_(launch) {}

  void begin_block(const Block& block);
  void end_block();
  /// A block that is in a cycle polls and pauses. Throws Unsupported at the launch's budget.
  Block::Round run_round(Block& block);

  /// Null unless the block has been shown to be in one.
  const Cycle* cycle_of(const Block& block) const;
  /// Whether all are in cycles, from which neither another of them nor the host can free one. No
  /// further block can start. Throws Unsupported if they may wait for one that was left out.
  bool are_stuck(std::span<Block* const> blocks) const;

 private:
  struct Watched {
    std::uint64_t steps = 0;     ///< since the last search
    std::uint64_t patience = 0;  ///< until the next
    bool is_new = true;
    std::optional<Cycle> cycle;
  };

  std::uint64_t first_patience(const Block& block) const;
  /// The reach of the search that is due; else 0.
  std::uint64_t due_search(const Block& block);
  Block::Round search_round(Block& block);
  bool is_over_budget() const { return launch_.budget && steps_without_end_ > *launch_.budget; }
  [[noreturn]] void stop_at_budget(const Block& block) const;

  const Launch& launch_;
  std::vector<Watched> seats_;
  std::optional<CycleSearch> search_;  ///< its block keeps its turn until it is over
  std::uint64_t reach_ = 0;            ///< of the latest search
  bool is_last_search_ = false;
  bool expects_cycles_ = false;  ///< one was found, and no block has ended since
  std::uint64_t steps_without_end_ = 0;
};

}  // namespace casebook::simulator
