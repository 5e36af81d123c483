#include "simulator/checks/races/race_report.hpp"

#include "simulator/checks/places.hpp"

namespace casebook::simulator::races {

void RaceReport::begin_launch() {
  events_.clear();
  seen_sites_.clear();
  remarked_.clear();
}

void RaceReport::note(SyncEvent event) {
  constexpr std::size_t events_kept = 1 << 16;
  if (events_.size() == events_kept) events_.pop_front();
  if (event.stamp.site() != Sites::unknown) events_.push_back(event);
}

evidence::Frames RaceReport::last_barrier(const Horizon& horizon) const {
  const auto barrier = std::find_if(events_.rbegin(), events_.rend(), [&](const SyncEvent& event) {
    return event.kind == SyncEvent::Kind::barrier && event.stamp.time() == horizon.block_synced;
  });
  return barrier == events_.rend() ? evidence::Frames() : sites_[barrier->stamp.site()].frames();
}

/// The first few places, of which many may lie within one call of a library.
std::vector<facts::Synchronisation> RaceReport::events_between(Stamp earlier,
                                                               const Horizon& horizon) const {
  constexpr std::size_t most_places = 16;
  std::vector<facts::Synchronisation> between;
  std::set<SiteId> sites;
  std::set<std::pair<SyncEvent::Kind, std::string>> places;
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
    if (!sites.insert(event.stamp.site()).second) continue;
    evidence::Frames frames = sites_[event.stamp.site()].frames();
    if (!places.emplace(event.kind, place_key(frames)).second) continue;
    between.push_back({event.kind, std::move(frames)});
    if (between.size() == most_places) break;
  }
  return between;
}

void RaceReport::report(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect,
                        facts::RaceCause cause, const std::optional<Announcement>& flag,
                        std::optional<facts::RacingCopy> in_flight) {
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

  const std::uint64_t address = access.base + suspect.offset;
  facts::Race race{.object = access.allocation != nullptr ? findings_.object_of(*access.allocation)
                                                          : shared_object(block.launch(), address),
                   .distance = horizon.distance_to(suspect.earlier, suspect.lane),
                   .earlier = other,
                   .between = events_between(suspect.earlier, horizon),
                   .cause = cause,
                   .earlier_has_block_scope = other_site.has_block_scope()};
  if (flag) {
    race.flag_set = sites_[flag->set.site()].frames();
    race.flag_read = sites_[flag->read.site()].frames();
    if (flag->block_fence) race.block_fence = sites_[flag->block_fence->site()].frames();
  }
  if (race.distance != Distance::other_block) {
    race.last_barrier = last_barrier(horizon);
    race.copy = std::move(in_flight);
    if (!race.copy && !flag)
      race.copy = copies_.describe(suspect.earlier.site(), horizon.stamp.site());
  }

  evidence::Site site = findings_.kernel_site(block.launch(), std::move(frames));
  site.related = {other};
  relate(site, race.object);
  findings_.report({.kind = evidence::Kind::race,
                    .space = access.space,
                    .access = access.access,
                    .size = access.size,
                    .thread = access.warp.thread(suspect.lane),
                    .block = block.index(),
                    .address = address},
                   std::move(site), std::move(race));
}

void RaceReport::remark(SiteId flag, SiteId access) {
  constexpr std::size_t most_remarks = 8;
  remarked_.emplace(flag, access);
  const evidence::Frames flag_frames = sites_[flag].frames();
  const evidence::Frames access_frames = sites_[access].frames();
  const evidence::Frame* flag_line = program_judge().user_frame(flag_frames);
  const evidence::Frame* access_line = program_judge().user_frame(access_frames);
  // A user cannot put a fence into a library.
  if (flag_line == nullptr || access_line == nullptr) return;
  if (remarked_flags_.size() == most_remarks) return;
  if (!remarked_flags_.insert(place_key({*flag_line})).second) return;
  findings_.remark({.flag_read = *flag_line, .access = *access_line});
}

}  // namespace casebook::simulator::races
