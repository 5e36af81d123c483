// Conflicting accesses to shared or global memory, within a launch, that nothing orders.
#include <deque>

#include "simulator/checks/check_factories.hpp"
#include "simulator/checks/races/access_history.hpp"
#include "simulator/checks/races/conflict_rules.hpp"
#include "simulator/checks/races/copy_races.hpp"
#include "simulator/checks/races/happens_before.hpp"
#include "simulator/checks/races/race_judge.hpp"
#include "simulator/checks/races/race_report.hpp"
#include "simulator/checks/races/sites.hpp"

namespace casebook::simulator::races {
namespace {

Effect effect_of(const MemoryAccess& access, const CodeSite& site) {
  const evidence::Space space = access.space;
  // A test conflicts with no arrival, so a poll need not meet each of them.
  if (access.instruction.opcode == Opcode::mbarrier_test) return Effect::atomic_write;
  if (site.access == evidence::Access::read) return Effect::read;
  if (access.instruction.ordering == Ordering::weak || !is_strong(site, space))
    return Effect::write;
  return space == evidence::Space::global && site.has_block_scope() ? Effect::block_atomic_write
                                                                    : Effect::atomic_write;
}

bool is_flag_access(const Instruction& instruction) {
  return instruction.ordering != Ordering::weak && instruction.opcode != Opcode::mbarrier_arrive &&
         instruction.opcode != Opcode::mbarrier_test;
}

class RaceCheck final : public Observer {
 public:
  explicit RaceCheck(Findings findings) : report_(findings, sites_, order_, copy_log_) {}

  bool allows_fast_path() const override { return true; }

  void on_launch_begin(const Launch&) override {
    sites_.recycle();
    order_.begin_launch();
    report_.begin_launch();
    judge_.begin_launch();
    copy_log_.begin_launch();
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
    copies_.begin_block(block);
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
    order_.fence(warp, lanes, fence, sites_.identify(warp.running()));
    note(SyncEvent::Kind::fence, warp, warp.running());
  }

  void on_copy_start(const AsyncCopy& copy) override {
    copies_.start(copy, shared_[copy.warp->block().seat()]);
  }

  void on_copy_landing(const CopyLanding& landing) override {
    const Allocation* const source = landing.copy.source;
    copies_.land(landing, shared_[landing.waiter.block().seat()],
                 source != nullptr && source->live ? &history_of(*source) : nullptr);
  }

  void on_copy_commit(const Warp& warp, LaneMask lanes) override {
    copy_log_.note(CopyLog::Kind::commit, warp, lanes);
  }

  void on_copy_wait(const Warp& warp, LaneMask lanes, std::uint32_t allowed) override {
    copy_log_.note(CopyLog::Kind::wait, warp, lanes, allowed);
  }

  void on_mbarrier(const MbarrierEvent& event) override {
    using enum MbarrierEvent::Kind;
    order_.follow(event);
    if (event.kind == copy_arrival || event.kind == copy_tracking)
      copy_log_.note(CopyLog::Kind::track, event.warp, event.lanes);
    if (event.kind == passed_test && report_.wants_events()) {
      const SiteId site = sites_.identify(event.warp.running());
      report_.note({SyncEvent::Kind::phase_wait,
                    Stamp(order_.now(), site, event.warp.block().seat(), event.warp.index())});
    }
  }

  void on_access(const MemoryAccess& access) override {
    const bool is_shared = access.space == evidence::Space::shared;
    if (!is_shared && access.space != evidence::Space::global) return;
    const SiteId site = sites_.identify(access.warp.running());
    const Horizon horizon = order_.begin_access(access, site);
    if (site != Sites::unknown) {
      copies_.check(access, horizon);
      AccessHistory& history =
          is_shared ? shared_[access.warp.block().seat()] : history_of(*access.allocation);
      history.record(access, effect_of(access, sites_[site]), horizon, suspects_);
      for (const Suspect& suspect : suspects_) judge_.judge(access, horizon, suspect);
      suspects_.clear();
    }
    if (is_flag_access(access.instruction)) {
      order_.communicate(access, horizon, hearing_of(site, access));
    }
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

  Hearing hearing_of(SiteId id, const MemoryAccess& access) const {
    if (access.instruction.destination_count == 0) return Hearing::none;
    if (id == Sites::unknown) return Hearing::waits;
    const CodeSite& site = sites_[id];
    const bool is_atomic = is_strong(site, access.space);
    if (reads_a_flag(site, access.space)) {
      return is_atomic || site.use() >= ReadUse::looped ? Hearing::waits : Hearing::looks;
    }
    const bool could_rely_on_it = site.use() >= (is_atomic ? ReadUse::data : ReadUse::tested) ||
                                  access.instruction.ordering != Ordering::relaxed;
    return could_rely_on_it ? Hearing::in_passing : Hearing::none;
  }

  void note(SyncEvent::Kind kind, const Warp& warp, const Strand& strand) {
    if (!report_.wants_events()) return;
    report_.note({kind, order_.horizon(warp, sites_.identify(strand)).stamp});
  }

  Sites sites_;
  HappensBefore order_;
  CopyLog copy_log_{sites_};
  RaceReport report_;
  RaceJudge judge_{sites_, order_, report_};
  CopyRaces copies_{sites_, order_, copy_log_, report_, judge_};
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
