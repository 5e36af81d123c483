#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "simulator/checks/races/flag_log.hpp"
#include "simulator/checks/races/release_graph.hpp"
#include "simulator/checks/races/stamp.hpp"
#include "simulator/machine/async/mbarrier.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator::races {

/// What a thread learns from the value that its atomic or `volatile` access reads.
enum class Hearing : std::uint8_t {
  none,
  in_passing,  ///< it acquires what was released there, but the place is no flag to it
  looks,       ///< at a flag, once and through `volatile`
  waits,       ///< any other read of a flag
};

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
  void fence(const Warp& warp, LaneMask lanes, const Instruction& fence, SiteId site);
  /// An atomic or volatile access, which passes on what fences have published.
  void communicate(const MemoryAccess& access, const Horizon& horizon, Hearing hearing);
  /// A test that passes learns what came before the arrivals of the phases that have ended.
  void follow(const MbarrierEvent& event);
  /// The time of the copies that land as a phase ends. No other access has it, so the phase can
  /// pass on these copies without what their threads have done since they arrived.
  Time landing_moment() {
    return landing_moment_ != 0 ? landing_moment_ : landing_moment_ = ++now_;
  }

  /// Its stamp tells on which side of every flag it lies. Only a plain read keeps the time of its
  /// warp's last synchronisation, so that the reads of a loop stay one entry of the ReadLog.
  Horizon begin_access(const MemoryAccess& access, SiteId site) {
    const bool writes = access.access != evidence::Access::read;
    const bool is_plain = access.instruction.ordering == Ordering::weak;
    if (writes && !is_plain) ++now_;
    Horizon own = horizon(access.warp, site);
    if (writes || !is_plain) own.stamp = Stamp(now_, site, own.stamp.seat(), own.stamp.warp());
    return own;
  }
  Horizon horizon(const Warp& warp, SiteId site) const {
    const unsigned seat = warp.block().seat();
    const BlockClock& block = blocks_[seat];
    const WarpClock& clock = block.warps[warp.index()];
    return {Stamp(clock.now, site, seat, warp.index()), block.began, block.synced, clock.synced};
  }
  /// For an access that the horizon does not cover: whether anything else orders it.
  bool orders(Stamp earlier, const Warp& warp, unsigned lane);
  /// The same, but a flag counts only once its reader has passed a fence too, as PTX demands.
  bool orders_strictly(Stamp earlier, const Warp& warp, unsigned lane);
  /// The read of a flag that this warp relies on, and that no fence has followed; else 0.
  SiteId unfenced_flag(const Warp& warp) { return clock_of(warp).known.unfenced_flag; }
  /// Whether that write is one that a read of the flag at this lane's address has seen before.
  bool has_seen(Stamp write, const MemoryAccess& access, unsigned lane, bool by_waiting) const;
  /// A flag that told the reader of the access, whether or not a fence came before it.
  std::optional<Announcement> announcement_of(Stamp earlier, const Warp& warp, unsigned lane) const;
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
    Knowledge secured = ReleaseGraph::nothing;  ///< the part that its own fence has followed
    /// The part of the rest that came from its own block, for which a fence of that scope will do.
    Knowledge nearby = ReleaseGraph::nothing;
    SiteId unfenced_flag = 0;
    /// What its next atomic or volatile write publishes, by Scope.
    std::array<Knowledge, 2> fenced{};
  };
  struct WarpClock {
    Time now = 0;
    Time synced = 0;
    Time met = 0;
    Stamp block_fence;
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
  std::vector<BlockRecord>::const_iterator record_of(Stamp stamp) const;
  /// As if a shuffle or vote ordered memory. It does pass on what a lane has read.
  Horizon horizon_by_meetings(const Warp& warp) const;
  bool shared_a_warp_sync(Stamp earlier, const Warp& warp, unsigned lane);
  Knowledge publish(const Warp& warp, LaneMask lanes, Knowledge inherited);
  void release(const Warp& warp, LaneMask lanes, Scope scope);
  void secure(Known& known, Scope scope);
  void exchange(const MemoryAccess& access, const Horizon& horizon, bool hears);
  void learn(Known& known, const Known& news);
  /// What lanes that arrive at a counted barrier or an mbarrier tell those that wait.
  Known brought_by(const Warp& warp, LaneMask lanes);

  Time now_ = 0;
  std::vector<BlockClock> blocks_;                        ///< by seat
  std::vector<std::vector<BlockRecord>> blocks_by_seat_;  ///< all that have begun
  ReleaseGraph graph_;
  FlagLog flags_;
  /// What has been published at an address.
  struct Channel {
    Knowledge knowledge = ReleaseGraph::nothing;
    Time last_block = 0;  ///< when the block that published last began
  };
  /// By address: for all, and by seat for one block.
  using Channels = std::unordered_map<std::uint64_t, Channel>;
  Channels device_channels_;
  std::vector<Channels> block_channels_;
  struct Phases {
    Known arrived;
    Known ended;
  };
  std::unordered_map<const Mbarrier*, Phases> phases_;
  Time landing_moment_ = 0;
};

}  // namespace casebook::simulator::races
