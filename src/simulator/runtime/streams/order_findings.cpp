#include "simulator/runtime/streams/order_findings.hpp"

#include <utility>

#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

using Role = evidence::RelatedPlace::Role;

}  // namespace

void OrderFindings::conflict(const Allocation& allocation, std::uint64_t offset,
                             const Footprint& later, const MemoryAccess* access,
                             const Footprint& earlier) {
  if (!findings_.admit()) return;
  const facts::StreamRace race{findings_.object_of(allocation), facts_of(earlier), facts_of(later)};
  evidence::Frames frames = race.earlier.device_frames;
  frames.insert(frames.end(), race.earlier.host_frames.begin(), race.earlier.host_frames.end());
  report(evidence::Kind::race, allocation, offset, race.later, access,
         {{.role = Role::other_access, .access = earlier.access, .frames = frames}}, race);
}

void OrderFindings::freed_in_use(const Allocation& allocation, const StreamWork& free,
                                 const Footprint& use) {
  if (!findings_.admit()) return;
  const facts::FreedInUse freed{findings_.object_of(allocation), facts_of(use), facts_of(free)};
  report(evidence::Kind::use_after_free, allocation, use.ranges.front().begin, freed.use, nullptr,
         {{.role = Role::release, .frames = freed.free.host_frames},
          {.role = Role::allocation, .frames = freed.allocation.allocated}},
         freed);
}

void OrderFindings::used_before_allocation(const Allocation& allocation,
                                           const StreamWork& allocated_by, const Footprint& use,
                                           const MemoryAccess* access) {
  if (!findings_.admit()) return;
  const facts::UsedBeforeAllocation early{facts_of(allocated_by), facts_of(use)};
  const std::uint64_t offset = use.ranges.empty() ? 0 : use.ranges.front().begin;
  report(evidence::Kind::race, allocation, offset, early.use, access,
         {{.role = Role::allocation, .frames = early.allocation.host_frames}}, early);
}

facts::StreamWork OrderFindings::facts_of(const StreamWork& work) const {
  facts::StreamWork known{.call = work.call != nullptr ? work.call : "",
                          .kernel = work.kernel != nullptr ? work.kernel->name() : "",
                          .host_frames = findings_.host_frames(work.host_stack)};
  if (work.moment.stream != legacy_stream) known.stream = work.moment.stream;
  return known;
}

facts::StreamWork OrderFindings::facts_of(const Footprint& footprint) const {
  facts::StreamWork known = facts_of(*footprint.work);
  if (!footprint.ranges.empty()) known.access = footprint.access;
  for (const auto& [function, instruction] : footprint.calls) {
    const evidence::Frames inlined = located_frames(*function, *instruction);
    known.device_frames.insert(known.device_frames.end(), inlined.begin(), inlined.end());
  }
  return known;
}

void OrderFindings::report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
                           const facts::StreamWork& use, const MemoryAccess* access,
                           std::vector<evidence::RelatedPlace> related, facts::Event event) {
  evidence::Site site{.device_frames = use.device_frames,
                      .host_frames = use.host_frames,
                      .related = std::move(related)};
  evidence::Finding finding{
      .kind = kind,
      .space = evidence::Space::global,
      .access = use.access,
      .address = allocation.base + offset,
      .nearest = evidence::NearestAllocation{.base = allocation.base, .size = allocation.size}};
  if (access != nullptr) {
    const Block& block = access->warp.block();
    finding.size = access->size;
    finding.block = block.index();
    site.launch = block.launch().shape;
    for (const unsigned lane : EachLane{access->lanes}) {
      if (offset - access->offsets[lane] >= access->size) continue;
      finding.thread = access->warp.thread(lane);
      break;
    }
  }
  findings_.report(finding, std::move(site), std::move(event));
}

}  // namespace casebook::simulator
