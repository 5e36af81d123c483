#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "evidence/finding.hpp"

namespace casebook::simulator {

class Block;
class Observer;
struct MemoryAccess;

/// Chooses the blocks of a launch that may be too large to run whole, until a budget is spent: the
/// first, the last, those asked for, then the others in a seeded order. A GPU may run blocks in any
/// order, so what happens in a sample could happen there.
class BlockSample {
 public:
  /// Wanted blocks that lie outside the grid are passed over. The budget is in warp instructions.
  /// `recorder` is the one observer that sees the accesses of a warp that runs on alone.
  BlockSample(evidence::Index3 grid, const std::vector<evidence::Index3>& wanted,
              std::uint64_t budget, Observer* recorder = nullptr);

  /// Has the blocks come in their own order, for as long as all of them look like fitting.
  void keep_order_if_it_fits() { keeps_order_ = true; }

  /// The number of the block to start; none once all have started, or the budget is spent.
  std::optional<std::uint64_t> next_block();
  void spend(std::uint64_t steps) { steps_ += steps; }
  /// Each page that is new to the launch counts against the budget. Blocks from all over a grid
  /// share no pages, and the checks' records of a page are far larger than it.
  void spend_on(const MemoryAccess& access);
  /// Whether a block that has run so many instructions ends here, unfinished. Before the grid's
  /// last block does, one of its warps runs on alone, to reach the late rounds of a long loop.
  bool cuts(Block& block, std::uint64_t block_steps);

  std::uint64_t blocks() const { return blocks_; }
  std::uint64_t blocks_run() const { return blocks_run_; }
  std::uint64_t blocks_cut() const { return blocks_cut_; }
  std::uint64_t wanted_blocks_run() const { return wanted_blocks_run_; }
  std::uint64_t steps() const { return steps_; }
  bool is_whole() const { return blocks_run_ == blocks_ && blocks_cut_ == 0; }
  /// Whether it has run as the whole launch would have, which a fault may still have ended.
  bool has_kept_order() const { return keeps_order_ && blocks_cut_ == 0; }

 private:
  void follow_one_warp(Block& block) const;

  Observer* recorder_;
  evidence::Index3 last_block_;
  std::uint64_t blocks_;
  std::uint64_t budget_;
  std::vector<std::uint64_t> certain_;  ///< run whatever they cost
  std::uint64_t stride_;                ///< shares no factor with `blocks_`, so it reaches them all
  std::unordered_set<std::uint64_t> pages_;
  bool is_following_one_warp_ = false;
  std::uint64_t position_ = 0;
  bool keeps_order_ = false;
  std::uint64_t blocks_in_order_ = 0;
  std::size_t next_certain_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t blocks_run_ = 0;
  std::uint64_t blocks_cut_ = 0;
  std::uint64_t wanted_blocks_run_ = 0;
};

}  // namespace casebook::simulator
