#include "evidence/timeline/warp_stages.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace casebook::evidence::timeline {
namespace {

using recording::Id;
using recording::LaneMask;
using recording::lanes_in_a_warp;
using recording::Meeting;
using recording::Spot;
using recording::Visit;

constexpr unsigned most_warps = 32;

/// A damaged recording can name a thread that its block lacks.
template <typename Act>
void for_each_thread(unsigned warp, LaneMask lanes, unsigned thread_count, Act act) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned thread = warp * lanes_in_a_warp + static_cast<unsigned>(std::countr_zero(lanes));
    if (thread < thread_count) act(thread);
  }
}

bool stops_its_lanes(Kind kind) {
  return kind == Kind::barrier || kind == Kind::assertion || kind == Kind::trap;
}

}  // namespace

bool is_about_order(const recording::Fault& fault) {
  return fault.other || fault.kind == Kind::barrier || fault.kind == Kind::deadlock;
}

WarpStages::WarpStages(const recording::Recording& recorded, std::optional<Spot> here)
    : recorded_(recorded) {
  choose_faults(here);
  find_last_visits();

  std::vector<Stage> events;
  const auto add = [&](Stage::Kind kind, Spot spot) {
    events.push_back({.kind = kind, .spot = spot, .time = std::uint64_t{spot.visit} * 2});
  };
  if (here) add(Stage::Kind::here, *here);
  if (race_ != nullptr) {
    add(Stage::Kind::access, *race_->other);
    add(Stage::Kind::access, race_->spot);
  }
  bool fault_has_a_stage = fault_ == nullptr;
  for (const Meeting& meeting : recorded.meetings) {
    if (meeting.arrivals.empty()) continue;
    const bool has_fault = !fault_has_a_stage && holds_fault(meeting);
    // A shuffle or a vote orders no memory, so it matters only where it goes wrong.
    if (meeting.kind == Meeting::Kind::warp_exchange && meeting.is_complete) continue;
    fault_has_a_stage |= has_fault;
    events.push_back({.meetings = {&meeting}, .time = time_of(meeting), .has_fault = has_fault});
    if (meeting.is_complete) continue;
    for (const Id arrival : meeting.arrivals) {
      const Visit& visit = recorded.visits[arrival];
      for_each_thread(visit.warp, visit.lanes, thread_count(),
                      [&](unsigned thread) { is_left_waiting_[thread] = true; });
    }
  }
  find_faulted_threads();
  if (!fault_has_a_stage) add(Stage::Kind::fault, fault_->spot);
  std::ranges::stable_sort(events, {}, &Stage::time);
  line_up(std::move(events));
}

unsigned WarpStages::thread_of(Spot spot) const {
  return recorded_.visits[spot.visit].warp * lanes_in_a_warp + spot.lane;
}

std::vector<Part> WarpStages::parts_at(const Stage& stage) const {
  std::vector<Part> parts(thread_count());
  for (unsigned thread = 0; thread < thread_count(); ++thread) {
    const Id last = last_visits_[thread];
    if (stage.kind == Stage::Kind::fault) {
      if (last == stage.spot.visit && has_faulted_[thread])
        parts[thread] = {Part::Kind::faulted, last};
    } else if (!stage.is_block_barrier()) {
      continue;
    } else if (has_faulted_[thread] && std::uint64_t{last} * 2 < stage.time) {
      parts[thread] = {Part::Kind::faulted, last};
    } else if (!stage.meetings.front()->is_complete) {
      if (recorded_.is_complete) parts[thread] = {Part::Kind::never_came, last};
    } else if (std::uint64_t{last} * 2 < stage.time && !is_left_waiting_[thread]) {
      parts[thread] = {Part::Kind::exited, last};
    }
  }
  for (const Meeting* meeting : stage.meetings) {
    for (const Id arrival : meeting->arrivals) {
      const Visit& visit = recorded_.visits[arrival];
      for_each_thread(visit.warp, visit.lanes, thread_count(), [&](unsigned thread) {
        if (!stage.is_block_barrier() && has_faulted_[thread] && last_visits_[thread] == arrival)
          return;
        parts[thread] = {meeting->is_complete ? Part::Kind::arrives : Part::Kind::waits, arrival};
      });
    }
  }
  return parts;
}

bool WarpStages::do_both_arrive(const Stage& stage, unsigned thread, unsigned other) const {
  return std::ranges::any_of(stage.meetings, [&](const Meeting* meeting) {
    const auto arrives = [&](unsigned one) {
      return std::ranges::any_of(meeting->arrivals, [&](Id arrival) {
        const Visit& visit = recorded_.visits[arrival];
        return visit.warp == one / lanes_in_a_warp &&
               (visit.lanes >> one % lanes_in_a_warp & 1) != 0;
      });
    };
    return meeting->kind != Meeting::Kind::warp_exchange && arrives(thread) && arrives(other);
  });
}

/// The first of each sort, but rather the race that `here` is part of.
void WarpStages::choose_faults(std::optional<Spot> here) {
  const auto is_here = [&](Spot spot) {
    return here && here->visit == spot.visit && here->lane == spot.lane;
  };
  for (auto next = recorded_.faults.rbegin(); next != recorded_.faults.rend(); ++next) {
    if (next->other) {
      race_ = &*next;
    } else if (fault_ == nullptr || is_about_order(*next) || !is_about_order(*fault_)) {
      fault_ = &*next;
    }
  }
  const auto own = std::ranges::find_if(recorded_.faults, [&](const recording::Fault& fault) {
    return fault.other && (is_here(fault.spot) || is_here(*fault.other));
  });
  if (own != recorded_.faults.end()) race_ = &*own;
}

void WarpStages::find_last_visits() {
  std::uint64_t threads = 1;
  for (const std::uint32_t size : recorded_.launches[recorded_.launch].shape.block) {
    threads = std::min<std::uint64_t>(threads * size, most_warps * lanes_in_a_warp);
  }
  last_visits_.assign(threads, recording::none);
  is_left_waiting_.assign(threads, false);
  std::array<LaneMask, most_warps> found{};
  for (auto id = static_cast<Id>(recorded_.visits.size()); id-- > 0;) {
    const Visit& visit = recorded_.visits[id];
    LaneMask& known = found[visit.warp % most_warps];
    for_each_thread(visit.warp, visit.lanes & ~known, thread_count(),
                    [&](unsigned thread) { last_visits_[thread] = id; });
    known |= visit.lanes;
  }
}

/// A barrier can open long after its last arrival, when the threads that it waits for exit.
std::uint64_t WarpStages::time_of(const Meeting& meeting) const {
  const std::vector<Visit>& visits = recorded_.visits;
  if (!meeting.is_complete) return visits.size() * 2;
  std::uint64_t next = std::uint64_t{std::ranges::max(meeting.arrivals)} + 1;
  if (meeting.kind == Meeting::Kind::block_barrier) {
    std::array<LaneMask, most_warps> waiting{};
    for (const Id arrival : meeting.arrivals) {
      waiting[visits[arrival].warp % most_warps] |= visits[arrival].lanes;
    }
    while (next < visits.size() &&
           (waiting[visits[next].warp % most_warps] & visits[next].lanes) == 0) {
      ++next;
    }
  }
  return next * 2 - 1;
}

bool WarpStages::holds_fault(const Meeting& meeting) const {
  // A lane that faults in a warp operation takes no part in it.
  if (meeting.kind != Meeting::Kind::block_barrier && meeting.is_complete) return false;
  return is_about_order(*fault_) && std::ranges::any_of(meeting.arrivals, [&](Id arrival) {
           return arrival == fault_->spot.visit &&
                  (recorded_.visits[arrival].lanes >> fault_->spot.lane & 1) != 0;
         });
}

/// Warps run one after another, so what they do alike between two barriers is brought together.
void WarpStages::line_up(std::vector<Stage> events) {
  std::array<std::size_t, most_warps> next_free{};
  const auto line_of = [&](const Meeting& meeting) {
    return recorded_.visits[meeting.arrivals.front()].line;
  };
  for (Stage& event : events) {
    if (event.is_block_barrier()) {
      stages_.push_back(std::move(event));
      next_free.fill(stages_.size());
      continue;
    }
    const Meeting* const own = event.meetings.empty() ? nullptr : event.meetings.front();
    const Id visit = own != nullptr ? own->arrivals.front() : event.spot.visit;
    std::size_t& position = next_free[recorded_.visits[visit].warp % most_warps];
    const auto is_alike = [&](const Stage& stage) {
      return own != nullptr && !stage.meetings.empty() &&
             stage.meetings.front()->kind == own->kind &&
             stage.meetings.front()->is_complete == own->is_complete &&
             line_of(*stage.meetings.front()) == line_of(*own);
    };
    while (position < stages_.size() && !is_alike(stages_[position])) ++position;
    if (position == stages_.size()) {
      stages_.push_back(std::move(event));
    } else {
      stages_[position].meetings.push_back(own);
      stages_[position].has_fault |= event.has_fault;
    }
    ++position;
  }
}

/// A fault names one of the lanes that it stops. The others get no further than its visit either.
void WarpStages::find_faulted_threads() {
  has_faulted_.assign(thread_count(), false);
  for (const recording::Fault& fault : recorded_.faults) {
    const Visit& visit = recorded_.visits[fault.spot.visit];
    const recording::MemoryAccess* const access =
        fault.spot.access != recording::none ? &recorded_.accesses[fault.spot.access] : nullptr;
    const LaneMask lanes = access != nullptr && access->is_refused ? access->lanes
                           : stops_its_lanes(fault.kind)           ? visit.lanes
                                                                   : 0;
    for_each_thread(visit.warp, lanes, thread_count(), [&](unsigned thread) {
      if (last_visits_[thread] == fault.spot.visit && !is_left_waiting_[thread])
        has_faulted_[thread] = true;
    });
  }
}

}  // namespace casebook::evidence::timeline
