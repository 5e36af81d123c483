// Conflicting accesses to shared or global memory, within a launch, that nothing orders.
#include <deque>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/races/access_history.hpp"
#include "simulator/checks/races/happens_before.hpp"
#include "simulator/checks/races/race_report.hpp"
#include "simulator/checks/races/sites.hpp"

namespace casebook::simulator::races {
namespace {

/// In global memory `volatile` is how CUB's blocks talk. In shared memory it is the mark of code
/// that counts on lockstep, and excuses nothing.
bool is_atomic(const CodeSite& site, evidence::Space space) {
  if (site.instruction().is_volatile) return space == evidence::Space::global;
  return site.access == evidence::Access::atomic || site.instruction().ordering != Ordering::weak;
}

/// A plain read to see whether an atomic is needed, as at the top of every atomicCAS loop.
bool is_peek(const CodeSite& reader, const CodeSite& updater, evidence::Space space) {
  if (reader.access != evidence::Access::read) return false;
  switch (updater.instruction().update) {
    case AtomicUpdate::compare_and_swap:
      return true;
    case AtomicUpdate::minimum:
    case AtomicUpdate::maximum:
    case AtomicUpdate::bit_and:
    case AtomicUpdate::bit_or:
    case AtomicUpdate::exchange:
      return space == evidence::Space::global;
    default:
      return false;
  }
}

/// The byte that a lane of a store is about to put at an offset.
std::byte stored_byte(const MemoryAccess& store, unsigned lane, std::uint64_t offset) {
  const std::uint64_t position = offset - store.offsets[lane];
  const unsigned element_size = store.size / store.instruction.elements;
  const Operand value = store.instruction.stored_values()[position / element_size];
  return static_cast<std::byte>(store.warp.read(value, lane) >> 8 * (position % element_size));
}

bool stores_same_value(const MemoryAccess& store, const Horizon& horizon, const Suspect& suspect) {
  // An earlier lane of this very instruction has not reached memory yet.
  const unsigned other = suspect.earlier.lane();
  const bool is_simultaneous = suspect.earlier == horizon.stamp.with_lane(other) &&
                               other < suspect.lane && has_lane(store.lanes, other) &&
                               store.offsets[other] == store.offsets[suspect.lane];
  for (std::uint64_t offset = suspect.offset; offset < suspect.offset + suspect.size; ++offset) {
    const std::byte earlier =
        is_simultaneous ? stored_byte(store, other, offset) : store.storage[offset];
    if (stored_byte(store, suspect.lane, offset) != earlier) return false;
  }
  return true;
}

class RaceCheck final : public Observer {
 public:
  explicit RaceCheck(Findings findings) : report_(findings, sites_, order_) {}

  void on_launch_begin(const Launch&) override {
    sites_.recycle();
    order_.begin_launch();
    report_.begin_launch();
  }

  void on_launch_end(const Launch&, Outcome) override {
    for (const std::uint32_t id : touched_) global_[id].reset();
    touched_.clear();
    shared_.clear();
  }

  void on_release(const Allocation& allocation) override {
    if (allocation.id < global_.size()) global_[allocation.id].reset();
  }

  void on_block_begin(const Block& block) override {
    order_.begin_block(block);
    while (shared_.size() <= block.seat()) shared_.emplace_back(Block::shared_capacity);
    shared_[block.seat()].restart(order_.now());
  }

  void on_barrier(const Block& block, std::span<const Arrival> arrivals) override {
    const bool whole = order_.barrier(block, arrivals);
    if (whole) shared_[block.seat()].restart(order_.now());
    for (const Arrival& arrival : arrivals) {
      if (arrival.strand.state != Strand::State::at_barrier) continue;
      return note(whole ? SyncEvent::Kind::barrier : SyncEvent::Kind::partial_barrier,
                  *arrival.warp, arrival.strand);
    }
  }

  void on_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                    LaneMask) override {
    if (strands.front().at->effects.sync == Effects::Sync::warp_barrier) {
      order_.sync_warp(warp, members);
      note(SyncEvent::Kind::warp_sync, warp, strands.front());
    } else {
      order_.meet(warp);
      note(SyncEvent::Kind::warp_exchange, warp, strands.front());
    }
  }

  void on_fence(const Warp& warp, const Instruction& fence, LaneMask lanes) override {
    order_.fence(warp, lanes, fence.scope);
    note(SyncEvent::Kind::fence, warp, warp.running());
  }

  void on_access(const MemoryAccess& access) override {
    const bool is_shared = access.space == evidence::Space::shared;
    if (!is_shared && access.space != evidence::Space::global) return;
    const SiteId site = sites_.identify(access.warp.running());
    const Horizon horizon = order_.horizon(access.warp, site);
    if (site != Sites::unknown) {
      Effect effect = Effect::read;
      if (access.access != evidence::Access::read) {
        effect = is_atomic(sites_[site], access.space) ? Effect::atomic_write : Effect::write;
      }
      AccessHistory& history =
          is_shared ? shared_[access.warp.block().seat()] : history_of(*access.allocation);
      history.record(access, effect, horizon, suspects_);
    }
    const bool communicates =
        access.access == evidence::Access::atomic || access.instruction.ordering != Ordering::weak;
    if (!suspects_.empty()) judge_suspects(access, horizon);
    if (communicates) order_.communicate(access);
  }

 private:
  AccessHistory& history_of(const Allocation& allocation) {
    if (allocation.id >= global_.size()) global_.resize(allocation.id + 1);
    std::unique_ptr<AccessHistory>& history = global_[allocation.id];
    if (!history) {
      history = std::make_unique<AccessHistory>(allocation.size);
      touched_.push_back(allocation.id);
    }
    return *history;
  }

  void judge_suspects(const MemoryAccess& access, const Horizon& horizon) {
    for (const Suspect& suspect : suspects_) {
      if (is_race(access, horizon, suspect)) report_.report(access, horizon, suspect);
    }
    suspects_.clear();
  }

  bool is_race(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect) {
    using evidence::Access;
    const CodeSite& own = sites_[horizon.stamp.site()];
    const CodeSite& other = sites_[suspect.earlier.site()];
    if (is_atomic(own, access.space) && is_atomic(other, access.space)) return false;
    if (is_peek(own, other, access.space) || is_peek(other, own, access.space)) return false;
    if (report_.has_reported(horizon.stamp.site(), suspect.earlier.site())) return false;
    if (own.access == Access::write && other.access == Access::write &&
        stores_same_value(access, horizon, suspect)) {
      return false;
    }
    // A read needs no fence once its value is in a register. In-place algorithms rely on that: a
    // warp reduces with shuffles before it writes, and CUB's blocks wait for each other's flags.
    if (access.space == evidence::Space::global && other.access == Access::read &&
        (order_.has_met_since(suspect.earlier, access.warp) ||
         order_.has_heard_since(suspect.earlier, access.warp))) {
      return false;
    }
    return !order_.orders(suspect.earlier, access.warp, suspect.lane);
  }

  void note(SyncEvent::Kind kind, const Warp& warp, const Strand& strand) {
    if (!report_.wants_events()) return;
    report_.note({kind, order_.horizon(warp, sites_.identify(strand)).stamp});
  }

  Sites sites_;
  HappensBefore order_;
  RaceReport report_;
  std::deque<AccessHistory> shared_;                    ///< by seat
  std::vector<std::unique_ptr<AccessHistory>> global_;  ///< by allocation
  std::vector<std::uint32_t> touched_;
  std::vector<Suspect> suspects_;
};

}  // namespace
}  // namespace casebook::simulator::races

namespace casebook::simulator {

std::unique_ptr<Observer> make_race_check(Findings findings) {
  return std::make_unique<races::RaceCheck>(findings);
}

}  // namespace casebook::simulator
