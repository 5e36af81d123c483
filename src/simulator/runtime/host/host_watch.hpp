#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/host/host_findings.hpp"
#include "simulator/runtime/host/page_guard.hpp"
#include "simulator/runtime/host/unpublished_writes.hpp"

namespace casebook::simulator {

class Runtime;

/// Finds the host's accesses to pinned and managed memory that race with the streams' work.
///
/// While there is work that the host has not seen finish, it faults on that memory. An access is
/// compared with the footprints of the work that has run, and noted for the work that is queued.
/// Each costs two signals, so after a few the queued work runs, and pages that it left alone open.
class HostWatch final : public Observer {
 public:
  HostWatch(Runtime& runtime, Findings findings) : runtime_(runtime), findings_(findings) {}

  bool allows_fast_path() const override { return true; }
  bool sees_accesses() const override { return false; }
  void on_release(const Allocation& allocation) override;

  void on_issue() { has_new_work_ = true; }
  /// A copy or a memset of those bytes has been issued.
  void on_transfer(const Allocation& allocation, ByteRange bytes);
  /// A launch with those parameters has been issued.
  void on_launch_issued(std::span<const std::byte> parameters);
  void on_work_done(const StreamWork& work);
  /// The host has learnt by a CUDA call, or may have, that some work is done.
  void on_wait();
  void on_host_function_start(Moment moment);
  void on_host_function_done(Moment moment);
  /// Guards what needs it, before the host goes on.
  void update();

  /// A host function that has just signalled to this thread is about to return. The access is
  /// retried until then, since beside a host function it cannot be judged.
  bool should_wait_for_host_function() const;
  /// Returns whether its page is open for just this instruction; else the instruction can retry.
  bool on_fault(const Allocation& allocation, const HostTouch& touch);
  /// On a borrowed page but outside the memory, as when `free` reads its block's header.
  void on_fault_beside(const Allocation& registered);
  /// An access that has been made with the allocation held open.
  void on_system_call(const Allocation& allocation, const HostTouch& touch);
  PageGuard& guard() { return guard_; }

  /// Whether it must know what work uses, also if the host is about to see that work finish.
  bool needs_footprints() const { return !early_.empty() || !registered_.empty(); }
  /// Whether the host could poll memory that the device writes, and not be noticed.
  bool is_blind();
  /// Likewise, for the work that has just run.
  bool is_blind_to_last_work() const { return last_work_was_unwatched_ || has_stopped_watching(); }

 private:
  /// Made while work was queued.
  struct EarlyAccess {
    const Allocation* allocation;
    HostTouch touch;
    HostStack stack;
    std::uint64_t tick;    ///< the last that had been issued
    std::uint64_t serial;  ///< the journal's next
    unsigned repeats = 0;  ///< of a read, while the host touched nothing new
    bool was_repeated = false;
    bool is_poll = false;
    std::optional<Moment> host_function;  ///< that made it
  };

  void find_new_allocations();
  bool has_nothing_to_race_with() const;
  bool has_stopped_watching() const;
  bool uses_unwatched_bytes(const StreamWork& work) const;
  void report_unwatched_bytes();
  bool races_with(const EarlyAccess& early, const Footprint& use) const;
  /// The host goes on after the work, but for what that has not published.
  void take_flag(const Allocation& allocation, const Footprint& flag, const HostTouch& touch);
  /// Of the work that has run unseen, the footprints that such an access conflicts with.
  const FootprintIndex& rivals_of(const Allocation& allocation, bool writes);
  /// Returns whether it races.
  bool compare_with_finished_work(const Allocation& allocation, const HostTouch& touch);
  /// Returns how often it has been repeated.
  unsigned note_early(const Allocation& allocation, const HostTouch& touch);
  void run_queued_work(const Allocation& touched);
  /// Returns false if the touched page is in use.
  bool open_unused_pages(const Allocation& allocation, const HostTouch& touch);
  void give_up_on(const Allocation& allocation);
  void report(const Allocation& allocation, FootprintIndex::Hit hit, bool writes,
              const HostStack& stack, std::uint64_t serial, facts::HostRace::Cause cause);

  Runtime& runtime_;
  Findings findings_;
  PageGuard guard_;
  std::size_t known_allocations_ = 0;
  std::set<const Allocation*> registered_;
  std::vector<EarlyAccess> early_;  ///< oldest first
  UnpublishedWrites unpublished_;
  std::map<std::pair<std::uint32_t, bool>, FootprintIndex> rivals_;
  std::set<std::pair<HostStack, HostStack>> reported_places_;
  std::uint64_t last_reported_tick_ = 0;
  std::uint64_t tick_left_to_host_ = 0;  ///< the last issued before the host went on
  std::uint64_t steps_ = 0;              ///< since work was last issued or run
  std::uint64_t all_steps_ = 0;
  bool has_new_work_ = false;
  bool has_given_up_ = false;
  bool last_work_was_unwatched_ = false;
  bool poll_is_answered_ = false;
  bool runs_work_for_a_fault_ = false;
  bool host_function_has_rivals_ = false;  ///< in other streams
  bool host_function_has_followers_ = false;
  std::chrono::steady_clock::time_point host_function_start_;
};

}  // namespace casebook::simulator
