#include "simulator/runtime/host/host_watch.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/runtime/host/registered_pages.hpp"
#include "simulator/runtime/host/signals.hpp"
#include "simulator/runtime/host/system_calls.hpp"
#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {
namespace {

using Cause = facts::HostRace::Cause;

/// Accesses that are followed one by one: before the queued work runs, and then on the pages that
/// it shares with the host. A program that keeps needing them gets fewer.
struct StepLimits {
  std::uint64_t early;
  std::uint64_t beside;
};
constexpr StepLimits first_step_limits{64, 8192};
constexpr StepLimits later_step_limits{8, 16};
constexpr std::uint64_t steps_at_first_limits = 50'000;

constexpr unsigned repeats_of_a_spin = 16;
constexpr std::size_t most_early_accesses = 256;
/// More than these stay closed until they are touched, so that a wait does not visit them all.
constexpr std::size_t most_opened_at_a_wait = 32;

Cause cause_for(const std::optional<Moment>& host_function) {
  return host_function ? Cause::host_function : Cause::no_wait;
}

}  // namespace

void HostWatch::on_release(const Allocation& allocation) {
  registered_.erase(&allocation);
  guard_.remove(allocation);
  rivals_.clear();
  std::erase_if(early_, [&](const EarlyAccess& early) { return early.allocation == &allocation; });
}

void HostWatch::on_transfer(const Allocation& allocation, ByteRange bytes) {
  if (allocation.kind != Allocation::Kind::registered) return;
  const ByteRange part = protectable_part(allocation, bytes);
  if (part.begin != part.end &&
      route_calls_with_buffer_in({allocation.base, page_end(allocation, allocation.size - 1)})) {
    guard_.borrow(allocation, part);
  }
}

void HostWatch::on_launch_issued(std::span<const std::byte> parameters) {
  if (registered_.empty()) return;
  for (; parameters.size() >= sizeof(void*); parameters = parameters.subspan(sizeof(void*))) {
    const void* pointer = nullptr;
    std::memcpy(&pointer, parameters.data(), sizeof pointer);
    if (const Allocation* const named = runtime_.allocator.find(pointer))
      on_transfer(*named, {0, named->size});
  }
}

bool HostWatch::uses_unwatched_bytes(const StreamWork& work) const {
  for (const Allocation* registered : registered_) {
    const ByteRange watched =
        guard_.guards(*registered) ? guard_.pages_of(*registered) : ByteRange{};
    const auto is_unwatched = [&](ByteRange used) {
      return used.begin < watched.begin || used.end > watched.end;
    };
    for (const Footprint* use :
         runtime_.order_check.footprints_of(work, *registered, {.writes = true})) {
      if (std::ranges::any_of(use->ranges, is_unwatched)) return true;
    }
  }
  return false;
}

void HostWatch::report_unwatched_bytes() {
  if (runtime_.settings.plays_a_gpu()) return;
  runtime_.reporter.report_partial(
      "Queued work uses memory from cudaHostRegister that the simulator cannot watch, so the host "
      "may have touched it too soon. Memory from cudaMallocHost is checked.");
}

void HostWatch::on_work_done(const StreamWork& work) {
  last_work_was_unwatched_ =
      work.turn.moment.tick <= tick_left_to_host_ && uses_unwatched_bytes(work);
  if (last_work_was_unwatched_) report_unwatched_bytes();
  has_new_work_ = true;
  rivals_.clear();
  std::map<std::pair<const Allocation*, bool>, FootprintIndex> indexes;
  const auto hit_of = [&](const EarlyAccess& early) -> FootprintIndex::Hit {
    if (early.tick < work.turn.moment.tick) return {};
    if (early.host_function && runtime_.timeline.precedes(*early.host_function, work.turn))
      return {};
    const auto [index, is_new] = indexes.try_emplace({early.allocation, early.touch.writes});
    if (is_new) {
      index->second = FootprintIndex(
          runtime_.order_check.footprints_of(work, *early.allocation, {early.touch.writes}));
    }
    return index->second.first_within(early.touch.range_in(*early.allocation));
  };

  // Work that reads the host's flag comes after all that the host did before it set the flag.
  const auto flag = std::find_if(early_.rbegin(), early_.rend(), [&](const EarlyAccess& early) {
    const Footprint* const use = hit_of(early).footprint;
    return early.touch.writes && use != nullptr && use->is_signal;
  });
  early_.erase(early_.begin(), flag.base());

  for (const EarlyAccess& early : early_) {
    const FootprintIndex::Hit hit = hit_of(early);
    if (hit.footprint == nullptr) continue;
    if (early.is_poll) {
      poll_is_answered_ = true;
      take_flag(*early.allocation, *hit.footprint, early.touch);
    } else if (races_with(early, *hit.footprint)) {
      report(*early.allocation, hit, early.touch.writes, early.stack, early.serial,
             cause_for(early.host_function));
    }
  }
}

/// One look at a flag or a counter is no race, but one at an array of results is. A host that is
/// interrupted in its loop has not had the time to look twice.
bool HostWatch::races_with(const EarlyAccess& early, const Footprint& use) const {
  if (!use.is_signal) return true;
  return !early.touch.writes && !early.was_repeated && !runs_work_for_a_fault_ &&
         !(use.use.is_strong() && use.is_one_word());
}

void HostWatch::take_flag(const Allocation& allocation, const Footprint& flag,
                          const HostTouch& touch) {
  unpublished_ = {};
  for (const Allocation* shared : guard_.allocations())
    unpublished_.add(*shared, runtime_.order_check.footprints_of(*flag.work, *shared, {}), flag);
  if (!flag.is_signal) unpublished_.suppose_flag(allocation, flag, touch.range_in(allocation));
  runtime_.timeline.host_waits(flag.work->turn.end());
  rivals_.clear();
}

void HostWatch::on_wait() {
  if (unpublished_.is_empty()) return;
  unpublished_ = {};
  rivals_.clear();
}

void HostWatch::on_host_function_start(Moment moment) {
  on_wait();
  host_function_has_rivals_ = std::ranges::any_of(
      runtime_.timeline.unseen(), [&](const auto& last) { return last.first != moment.stream; });
  host_function_has_followers_ = runtime_.timeline.now() > moment.tick;
  host_function_start_ = std::chrono::steady_clock::now();
  has_new_work_ = true;
  update();
}

bool HostWatch::should_wait_for_host_function() const {
  return runtime_.work.is_in_host_function() && !StreamRunner::own_host_function &&
         !StreamRunner::runs_device_work &&
         std::chrono::steady_clock::now() - host_function_start_ <
             StreamRunner::host_function_patience;
}

// The function may have waited for the host, which puts the work behind it after these accesses.
void HostWatch::on_host_function_done(Moment moment) {
  std::erase_if(early_, [&](const EarlyAccess& early) {
    return !early.is_poll && !(early.host_function && early.host_function->tick == moment.tick);
  });
  has_new_work_ = true;
  update();
}

bool HostWatch::has_nothing_to_race_with() const {
  return runtime_.timeline.unseen().empty() && unpublished_.is_empty();
}

void HostWatch::update() {
  tick_left_to_host_ = runtime_.timeline.now();
  find_new_allocations();
  rivals_.clear();
  const std::uint64_t finished = runtime_.work.finished_tick();
  std::erase_if(early_, [&](const EarlyAccess& early) { return early.tick <= finished; });
  if (guard_.is_empty()) return;

  if (runtime_.work.is_in_host_function() && !host_function_has_rivals_ &&
      !host_function_has_followers_) {
    guard_.open_all();
  } else if (has_nothing_to_race_with()) {
    guard_.return_borrowed();
    if (guard_.guarded_count() <= most_opened_at_a_wait) guard_.open_all();
  } else if (std::exchange(has_new_work_, false)) {
    steps_ = 0;
    has_given_up_ = !route_system_calls();
    if (has_given_up_) return;
    install_fault_handlers();
    guard_.close_all();
  }
}

bool HostWatch::on_fault(const Allocation& allocation, const HostTouch& touch) {
  // A host function may signal to the other threads at any time.
  const bool is_beside_host_function =
      runtime_.work.is_in_host_function() && !StreamRunner::own_host_function;
  if (StreamRunner::runs_device_work || is_beside_host_function || has_nothing_to_race_with()) {
    guard_.open(allocation);
    return false;
  }
  const StepLimits limits =
      all_steps_ < steps_at_first_limits ? first_step_limits : later_step_limits;
  const bool races = compare_with_finished_work(allocation, touch);
  if (StreamRunner::own_host_function) {
    if (races || !host_function_has_rivals_ || steps_ >= limits.early ||
        early_.size() >= most_early_accesses) {
      guard_.open(allocation);
      return false;
    }
    note_early(allocation, touch);
  } else if (runtime_.work.is_empty()) {
    if (races || steps_ >= limits.beside) {
      give_up_on(allocation);
      return false;
    }
    if (open_unused_pages(allocation, touch)) return false;
  } else if (note_early(allocation, touch) >= repeats_of_a_spin || steps_ >= limits.early ||
             early_.size() >= most_early_accesses) {
    run_queued_work(allocation);
    return false;
  }
  ++steps_;
  ++all_steps_;
  const std::uint64_t page = page_of(allocation, touch.address - allocation.base);
  guard_.open(allocation, {page, page_end(allocation, page)}, touch.writes);
  return true;
}

// The memory may be about to go, so the work that uses it runs first.
void HostWatch::on_fault_beside(const Allocation& registered) {
  if (!StreamRunner::runs_device_work && !runtime_.work.is_in_host_function())
    run_queued_work(registered);
  if (!runtime_.order_check.unseen_footprints(registered, {.writes = true}).empty())
    report_unwatched_bytes();
  guard_.remove(registered);
}

void HostWatch::on_system_call(const Allocation& allocation, const HostTouch& touch) {
  if (runtime_.work.is_in_host_function()) return;
  compare_with_finished_work(allocation, touch);
  if (!runtime_.work.is_empty() && early_.size() < most_early_accesses) {
    note_early(allocation, touch);
  }
  has_new_work_ = true;
}

bool HostWatch::is_blind() {
  find_new_allocations();
  return !registered_.empty() || has_stopped_watching();
}

bool HostWatch::has_stopped_watching() const {
  return !guard_.is_empty() && (has_given_up_ || runtime_.work.is_in_host_function());
}

void HostWatch::find_new_allocations() {
  const auto& allocations = runtime_.machine.memory().allocations();
  for (; known_allocations_ < allocations.size(); ++known_allocations_) {
    const Allocation& allocation = allocations[known_allocations_];
    if (!allocation.live) continue;
    if (can_be_guarded(allocation)) guard_.add(allocation);
    if (allocation.kind != Allocation::Kind::registered) continue;
    registered_.insert(&allocation);
    keep_large_blocks_apart();
  }
}

const FootprintIndex& HostWatch::rivals_of(const Allocation& allocation, bool writes) {
  const auto [index, is_new] = rivals_.try_emplace({allocation.id, writes});
  if (is_new) {
    std::vector<const Footprint*> rivals =
        runtime_.order_check.unseen_footprints(allocation, {writes});
    unpublished_.append_to(rivals, allocation);
    index->second = FootprintIndex(rivals);
  }
  return index->second;
}

bool HostWatch::compare_with_finished_work(const Allocation& allocation, const HostTouch& touch) {
  while (true) {
    const auto hit = rivals_of(allocation, touch.writes).first_within(touch.range_in(allocation));
    if (hit.footprint == nullptr) return false;
    const Footprint& rival = *hit.footprint;
    if (rival.is_signal) {
      if (touch.writes) return false;
      take_flag(allocation, rival, touch);
      continue;
    }
    Cause cause = cause_for(StreamRunner::own_host_function);
    if (unpublished_.is_supposed_flag(rival)) {
      if (touch.writes || !runtime_.work.is_empty() || !unpublished_.is_read_as_data(touch))
        return false;
    } else if (runtime_.timeline.is_seen(rival.work->turn.moment)) {
      cause = Cause::no_fence;
    }
    report(allocation, hit, touch.writes, touch.stack(), runtime_.journal.next_serial(), cause);
    return true;
  }
}

unsigned HostWatch::note_early(const Allocation& allocation, const HostTouch& touch) {
  const std::uint64_t now = runtime_.timeline.now();
  const auto same = std::find_if(early_.begin(), early_.end(), [&](const EarlyAccess& early) {
    return early.touch.address == touch.address && early.touch.size == touch.size &&
           early.touch.writes == touch.writes && early.tick == now;
  });
  if (same != early_.end() && !touch.writes) {
    same->was_repeated = true;
    return ++same->repeats;
  }
  const bool is_new = same == early_.end();
  if (!is_new) early_.erase(same);
  for (EarlyAccess& early : early_) {
    if (is_new || early.touch.address == touch.address) early.repeats = 0;
  }
  early_.push_back({&allocation, touch, touch.stack(), now, runtime_.journal.next_serial()});
  early_.back().host_function = StreamRunner::own_host_function;
  return 0;
}

/// A host that spins needs only the work up to that which answers it.
void HostWatch::run_queued_work(const Allocation& touched) {
  std::set<std::uint64_t> polled;
  for (EarlyAccess& early : early_) {
    if (std::exchange(early.repeats, 0) >= 2) polled.insert(early.touch.address);
  }
  for (EarlyAccess& early : early_) {
    early.is_poll |= !early.touch.writes && polled.contains(early.touch.address);
  }
  poll_is_answered_ = false;
  runs_work_for_a_fault_ = true;
  while (!polled.empty() && !poll_is_answered_ && runtime_.work.run_oldest()) continue;
  if (!poll_is_answered_) runtime_.work.run_all();
  runs_work_for_a_fault_ = false;
  steps_ = 0;
  update();
  // Work that may wait for the host is in the way.
  if (!poll_is_answered_ && !runtime_.work.is_empty()) give_up_on(touched);
}

bool HostWatch::open_unused_pages(const Allocation& allocation, const HostTouch& touch) {
  const std::uint64_t page = page_of(allocation, touch.address - allocation.base);
  const std::uint64_t end = guard_.pages_of(allocation).end;
  const auto next_use = rivals_of(allocation, touch.writes).first_within({page, end});
  const std::uint64_t unused_end =
      next_use.footprint != nullptr ? page_of(allocation, next_use.offset) : end;
  if (unused_end == page) return false;
  guard_.open(allocation, {page, unused_end}, touch.writes);
  return true;
}

/// Until more work is issued or run.
void HostWatch::give_up_on(const Allocation& allocation) {
  guard_.open(allocation);
  has_given_up_ = true;
  runtime_.work.watch_for_idle_host();
}

/// Once for a piece of work, and once for two places in the program.
void HostWatch::report(const Allocation& allocation, FootprintIndex::Hit hit, bool writes,
                       const HostStack& stack, std::uint64_t serial, Cause cause) {
  const StreamWork& work = *hit.footprint->work;
  if (std::exchange(last_reported_tick_, work.turn.moment.tick) != work.turn.moment.tick &&
      reported_places_.emplace(stack, work.host_stack).second) {
    report_host_race(findings_, allocation, hit, writes, stack, cause);
    runtime_.journal.note_missing_edge(allocation, {work, hit.footprint->access},
                                       writes ? evidence::Access::write : evidence::Access::read,
                                       stack, serial);
  }
}

}  // namespace casebook::simulator
