#include "simulator/checks/races/race_report.hpp"

#include <fmt/format.h>

#include "evidence/names.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "support/text.hpp"

namespace casebook::simulator::races {
namespace {

std::string_view why_unordered(Distance distance) {
  if (distance == Distance::other_block) {
    return "The threads are in different blocks, which can run in any order or at once, and no "
           "fence with a flag or lock orders the two accesses.";
  }
  if (distance == Distance::same_block) {
    return "The threads are in different warps, and no barrier that both pass lies between the two "
           "accesses.";
  }
  return "The threads are lanes of one warp, which need not run in lockstep, and no __syncwarp() "
         "or barrier that both pass lies between the two accesses.";
}

std::string_view why_no_help(SyncEvent::Kind kind) {
  switch (kind) {
    case SyncEvent::Kind::barrier:
      return "This barrier lies between the accesses, but it orders only the threads of one block.";
    case SyncEvent::Kind::partial_barrier:
      return "This barrier lies between the accesses, but the two threads do not both wait at it.";
    case SyncEvent::Kind::warp_sync:
      return "This __syncwarp() lies between the accesses, but it orders only the lanes that its "
             "mask names, in one warp.";
    case SyncEvent::Kind::warp_exchange:
      return "This shuffle or vote lies between the accesses, but it orders no memory.";
    case SyncEvent::Kind::fence:
      break;
  }
  return "This fence lies between the accesses, but a fence makes no thread wait.";
}

}  // namespace

void RaceReport::begin_launch() {
  events_.clear();
  seen_sites_.clear();
}

void RaceReport::note(SyncEvent event) {
  constexpr std::size_t events_kept = 1 << 16;
  if (events_.size() == events_kept) events_.pop_front();
  if (event.stamp.site() != Sites::unknown) events_.push_back(event);
}

void RaceReport::add_last_barrier(evidence::Trace& trace, const Horizon& horizon) const {
  const auto barrier = std::find_if(events_.rbegin(), events_.rend(), [&](const SyncEvent& event) {
    return event.stamp.time() == horizon.block_synced;
  });
  if (barrier == events_.rend()) return;
  trace.push_back({.where = shown_frame(sites_[barrier->stamp.site()].frames()),
                   .text = "This is the last barrier that both threads pass. From here on, each "
                           "runs at its own pace."});
}

void RaceReport::add_events(evidence::Trace& trace, const Horizon& horizon, Stamp earlier) const {
  constexpr std::size_t events_shown = 2;
  const std::size_t first_step = trace.size();
  for (const SyncEvent& event : events_) {
    const auto concerns = [&](Stamp thread) {
      return event.stamp.seat() == thread.seat() &&
             order_.block_of(event.stamp) == order_.block_of(thread) &&
             (event.kind <= SyncEvent::Kind::partial_barrier ||
              event.stamp.warp() == thread.warp());
    };
    if (event.stamp.time() <= earlier.time()) continue;
    if (!concerns(earlier) && !concerns(horizon.stamp)) continue;
    // Between warps, a shuffle is no candidate for ordering anything.
    if (event.kind == SyncEvent::Kind::warp_exchange &&
        horizon.distance_to(earlier, earlier.lane()) != Distance::same_thread) {
      continue;
    }
    const evidence::TraceStep step{.where = shown_frame(sites_[event.stamp.site()].frames()),
                                   .text = std::string(why_no_help(event.kind))};
    if (std::find(trace.begin(), trace.end(), step) == trace.end()) trace.push_back(step);
    if (trace.size() - first_step == events_shown) return;
  }
}

void RaceReport::report(const MemoryAccess& access, const Horizon& horizon,
                        const Suspect& suspect) {
  const CodeSite& other_site = sites_[suspect.earlier.site()];
  seen_sites_.insert(std::minmax({horizon.stamp.site(), suspect.earlier.site()}));
  const Block& block = access.warp.block();
  const evidence::RelatedPlace other{
      .access = other_site.access,
      .thread = block.warps()[suspect.earlier.warp()].thread(suspect.earlier.lane()),
      .block = order_.block_of(suspect.earlier),
      .frames = other_site.frames()};
  evidence::Frames frames = located_frames(access.warp.running());
  if (!seen_places_.insert(std::minmax({place_key(frames), place_key(other.frames)})).second)
    return;
  if (!findings_.admit()) return;

  const Index3 thread = access.warp.thread(suspect.lane);
  const std::uint64_t address = access.base + suspect.offset;
  const bool is_shared = access.allocation == nullptr;
  const std::string place = is_shared
                                ? phrases::shared_byte(block.launch(), address)
                                : phrases::allocation_byte(*access.allocation, suspect.offset);
  const Distance distance = horizon.distance_to(suspect.earlier, suspect.lane);

  evidence::Site site = findings_.kernel_site(
      block.launch(),
      fmt::format("Race on {} memory: {} after {}", phrases::space(access.space),
                  evidence::name_of(access.access), evidence::name_of(other_site.access)),
      std::move(frames));
  site.details = {fmt::format("Both accesses touch {}.", place),
                  std::string(why_unordered(distance))};
  site.related = {other};
  if (!is_shared) findings_.relate(site, *access.allocation);

  const std::vector<evidence::TraceValue> values{address_value("address", address)};
  if (distance != Distance::other_block) add_last_barrier(site.trace, horizon);
  site.trace.push_back({.where = shown_frame(other.frames),
                        .text = phrases::capitalised(
                            fmt::format("{} {} {}.", phrases::thread(*other.thread, *other.block),
                                        phrases::verb(other_site.access), place)),
                        .values = values});
  add_events(site.trace, horizon, suspect.earlier);
  site.trace.push_back({.where = shown_frame(site.device_frames),
                        .text = phrases::capitalised(
                            fmt::format("{} {} the same place. {} Either can come first.",
                                        phrases::thread(thread, block.index()),
                                        phrases::verb(access.access), why_unordered(distance))),
                        .values = values});

  findings_.report({.kind = evidence::Kind::race,
                    .space = access.space,
                    .access = access.access,
                    .size = access.size,
                    .thread = thread,
                    .block = block.index(),
                    .address = address},
                   std::move(site));
}

}  // namespace casebook::simulator::races
