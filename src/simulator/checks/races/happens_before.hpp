#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/checks/races/release_graph.hpp"
#include "simulator/checks/races/stamp.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator::races {

/// Follows the synchronisation of one launch, and says which accesses it orders.
class HappensBefore {
 public:
  void begin_launch();
  void begin_block(const Block& block);
  /// Returns whether the whole block took part.
  bool barrier(const Block& block, std::span<const Arrival> arrivals);
  /// __syncwarp.
  void sync_warp(const Warp& warp, LaneMask members);
  /// A shuffle, vote or match.
  void meet(const Warp& warp);
  void fence(const Warp& warp, LaneMask lanes, Scope scope);
  /// An atomic or volatile access, which passes on what fences have published.
  void communicate(const MemoryAccess& access);

  Horizon horizon(const Warp& warp, SiteId site) const {
    const unsigned seat = warp.block().seat();
    const BlockClock& block = blocks_[seat];
    const WarpClock& clock = block.warps[warp.index()];
    return {Stamp(clock.now, site, seat, warp.index()), block.began, block.synced, clock.synced};
  }
  /// For an access that the horizon does not cover: whether anything else orders it.
  bool orders(Stamp earlier, const Warp& warp, unsigned lane);
  /// Whether the lanes of this warp have met in any way since one of them made the access.
  bool has_met_since(Stamp earlier, const Warp& warp) const;
  /// Whether the block that made the access has since set a flag, and this warp's has read one.
  bool has_heard_since(Stamp earlier, const Warp& warp) const;

  Time now() const { return now_; }
  Index3 block_of(Stamp stamp) const;

 private:
  using Knowledge = ReleaseGraph::Knowledge;

  /// Kept for a warp, not for each lane: coarser than the rules, and never stricter.
  struct Known {
    Knowledge acquired = ReleaseGraph::nothing;
    /// What its next atomic or volatile write publishes, by Scope.
    std::array<Knowledge, 2> fenced{};
  };
  struct WarpClock {
    Time now = 0;
    Time synced = 0;
    Time met = 0;
    Known known;
    /// [lane][other lane]: their last __syncwarp under a partial mask, direct or through a third.
    std::vector<Lanes<Time>> lanes_synced;
  };
  struct BlockClock {
    Time began = 0;
    Time synced = 0;
    Time read_flag = 0;
    std::array<WarpClock, warp_size> warps;
  };
  struct BlockRecord {
    Time began;
    Index3 index;
    Time set_flag = 0;
  };

  WarpClock& clock_of(const Warp& warp) { return blocks_[warp.block().seat()].warps[warp.index()]; }
  const BlockRecord& record_of(Stamp stamp) const;
  Knowledge publish(const Warp& warp, LaneMask lanes);
  void learn(Known& known, const Known& news);

  Time now_ = 0;
  std::vector<BlockClock> blocks_;                        ///< by seat
  std::vector<std::vector<BlockRecord>> blocks_by_seat_;  ///< all that have begun
  ReleaseGraph graph_;
  /// What has been published at an address: for all, and by seat for one block.
  using Channels = std::unordered_map<std::uint64_t, Knowledge>;
  Channels device_channels_;
  std::vector<Channels> block_channels_;
};

}  // namespace casebook::simulator::races
