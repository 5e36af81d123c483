#include "simulator/runtime/streams/order_findings.hpp"

#include <utility>

#include "simulator/checks/places.hpp"

namespace casebook::simulator {
namespace {

using Role = evidence::RelatedPlace::Role;

facts::StreamWork issue_facts(const Findings& findings, const StreamWork& work) {
  facts::StreamWork known{.call = work.call != nullptr ? work.call : "",
                          .kernel = work.kernel != nullptr ? work.kernel->name() : "",
                          .host_frames = findings.host_frames(work.host_stack)};
  if (work.turn.moment.stream != legacy_stream) known.stream = work.turn.moment.stream;
  return known;
}

}  // namespace

facts::StreamWork work_facts(const Findings& findings, const Footprint& footprint) {
  facts::StreamWork known = issue_facts(findings, *footprint.work);
  if (!footprint.ranges.empty()) known.access = footprint.access;
  for (const auto& [function, instruction] : footprint.calls) {
    const evidence::Frames inlined = located_frames(*function, *instruction);
    known.device_frames.insert(known.device_frames.end(), inlined.begin(), inlined.end());
  }
  return known;
}

evidence::RelatedPlace as_other_access(const facts::StreamWork& work) {
  evidence::Frames frames = work.device_frames;
  frames.insert(frames.end(), work.host_frames.begin(), work.host_frames.end());
  return {.role = Role::other_access, .access = work.access, .frames = frames};
}

void OrderFindings::conflict(const Allocation& allocation, std::uint64_t offset,
                             const Footprint& running, const MemoryAccess* access,
                             const Footprint& finished) {
  if (!findings_.admit()) return;
  const bool was_overtaken = running.work->turn.moment.tick < finished.work->turn.moment.tick;
  const Footprint& earlier = was_overtaken ? running : finished;
  const Footprint& later = was_overtaken ? finished : running;
  const facts::StreamRace race{findings_.object_of(allocation), work_facts(findings_, earlier),
                               work_facts(findings_, later)};
  journal_.note_missing_edge(allocation, {*earlier.work, race.earlier.access},
                             {*later.work, race.later.access});
  report(evidence::Kind::race, allocation, offset, later, was_overtaken ? nullptr : access,
         {as_other_access(race.earlier)}, race);
}

void OrderFindings::freed_in_use(const Allocation& allocation, const StreamWork& free,
                                 const Footprint& use) {
  if (!findings_.admit()) return;
  const facts::FreedInUse freed{findings_.object_of(allocation), work_facts(findings_, use),
                                issue_facts(findings_, free)};
  journal_.note_missing_edge(allocation, {*use.work, freed.use.access}, {free});
  report(evidence::Kind::use_after_free, allocation, use.ranges.front().begin, use, nullptr,
         {{.role = Role::release, .frames = freed.free.host_frames},
          {.role = Role::allocation, .frames = freed.allocation.allocated}},
         freed);
}

void OrderFindings::used_before_allocation(const Allocation& allocation,
                                           const StreamWork& allocated_by, const Footprint& use,
                                           const MemoryAccess* access) {
  if (!findings_.admit()) return;
  const facts::UsedBeforeAllocation early{issue_facts(findings_, allocated_by),
                                          work_facts(findings_, use)};
  journal_.note_missing_edge(allocation, {allocated_by}, {*use.work, early.use.access});
  const std::uint64_t offset = use.ranges.empty() ? 0 : use.ranges.front().begin;
  report(evidence::Kind::race, allocation, offset, use, access,
         {{.role = Role::allocation, .frames = early.allocation.host_frames}}, early);
}

void OrderFindings::report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
                           const Footprint& use, const MemoryAccess* access,
                           std::vector<evidence::RelatedPlace> related, facts::Event event) {
  const facts::StreamWork known = work_facts(findings_, use);
  evidence::Site site{.device_frames = known.device_frames,
                      .host_frames = known.host_frames,
                      .related = std::move(related)};
  evidence::Finding finding{
      .kind = kind,
      .space = evidence::Space::global,
      .access = known.access,
      .address = allocation.base + offset,
      .nearest = evidence::NearestAllocation{.base = allocation.base, .size = allocation.size}};
  if (use.first) {
    if (kind == evidence::Kind::race) finding.size = use.first->size;
    site.launch = use.first->launch;
  }
  if (access != nullptr) {
    finding.block = access->warp.block().index();
    for (const unsigned lane : EachLane{access->lanes}) {
      if (offset - access->offsets[lane] >= access->size) continue;
      finding.thread = access->warp.thread(lane);
      break;
    }
  } else if (use.first && offset - use.first->offset < use.first->size) {
    finding.block = use.first->block;
    finding.thread = use.first->thread;
  }
  findings_.report(finding, std::move(site), std::move(event));
}

}  // namespace casebook::simulator
