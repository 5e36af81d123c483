// Two accesses within a launch that nothing orders.
#include <fmt/format.h>

#include <algorithm>

#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

using facts::Distance;
using facts::SyncKind;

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

std::string_view why_no_help(SyncKind kind) {
  switch (kind) {
    case SyncKind::barrier:
      return "This barrier lies between the accesses, but it orders only the threads of one block.";
    case SyncKind::partial_barrier:
      return "This barrier lies between the accesses, but the two threads do not both wait at it.";
    case SyncKind::warp_sync:
      return "This __syncwarp() lies between the accesses, but it orders only the lanes that its "
             "mask names, in one warp.";
    case SyncKind::warp_exchange:
      return "This shuffle or vote lies between the accesses, but it orders no memory.";
    case SyncKind::fence:
      break;
  }
  return "This fence lies between the accesses, but a fence makes no thread wait.";
}

void add_synchronisation(const Scene& scene, Trace& trace,
                         const std::vector<facts::Synchronisation>& between) {
  constexpr std::size_t most_shown = 2;
  const std::size_t first_step = trace.size();
  for (const facts::Synchronisation& sync : between) {
    const TraceStep step{.where = scene.shown(sync.frames),
                         .text = std::string(why_no_help(sync.kind))};
    if (std::find(trace.begin(), trace.end(), step) == trace.end()) trace.push_back(step);
    if (trace.size() - first_step == most_shown) return;
  }
}

}  // namespace

Record record_of(const Scene& scene, const facts::Race& race) {
  return {fmt::format("Race on {} memory: {} after {}", phrases::space(scene.finding.space),
                      phrases::noun(scene.finding.access), phrases::noun(race.earlier.access)),
          {fmt::format("Both accesses touch {}.",
                       phrases::byte_of(race.object, scene.finding.address.value_or(0))),
           std::string(why_unordered(race.distance))}};
}

Trace steps_of(const Scene& scene, const facts::Race& race) {
  const std::uint64_t address = scene.finding.address.value_or(0);
  const RelatedPlace& earlier = race.earlier;
  Trace trace;
  if (!race.last_barrier.empty()) {
    trace.push_back({.where = scene.shown(race.last_barrier),
                     .text = "This is the last barrier that both threads pass. From here on, each "
                             "runs at its own pace."});
  }
  trace.push_back(
      {.where = scene.shown(earlier.frames),
       .text = fmt::format("{} {} {}.", phrases::thread(earlier.thread, earlier.block),
                           phrases::verb(earlier.access), phrases::byte_of(race.object, address)),
       .values = {address_card("address", address)}});
  add_synchronisation(scene, trace, race.between);
  trace.push_back(
      {.where = scene.shown(scene.finding.site->device_frames),
       .text = fmt::format("{} {} the same place. {} Either can come first.",
                           phrases::thread(scene.finding.thread, scene.finding.block),
                           phrases::verb(scene.finding.access), why_unordered(race.distance)),
       .values = {address_card("address", address)}});
  return trace;
}

}  // namespace casebook::evidence::story
