// Two accesses within a launch that nothing orders.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/story/async.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

using facts::Distance;
using facts::RaceCause;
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

/// What is missing, beyond an order between the two threads.
std::string_view what_is_missing(RaceCause cause) {
  switch (cause) {
    case RaceCause::only_volatile:
      return "`volatile` only keeps the compiler from leaving an access out. It orders nothing, "
             "and a read and a write through it are still two steps, so an update can be lost.";
    case RaceCause::access_scope:
      return "An atomic of block scope is atomic only against its own block, and these threads are "
             "in different blocks. It needs the scope of the device, as atomicAdd() has where "
             "atomicAdd_block() has not.";
    case RaceCause::no_fence:
      return "A flag, counter or lock lies between the two accesses, but its writer passes no "
             "fence first. Without __threadfence() or a release there, the flag can be seen before "
             "the data, also if the data is `volatile`.";
    case RaceCause::fence_scope:
      return "A flag, counter or lock lies between the two accesses, but the fence before it has "
             "block scope, and these threads are in different blocks. It needs the scope of the "
             "device, as __threadfence() has where __threadfence_block() has not.";
    case RaceCause::unordered:
      break;
  }
  return "";
}

std::vector<std::string> reasons_for(const facts::Race& race) {
  std::vector<std::string> reasons;
  if (race.cause <= RaceCause::only_volatile) reasons.emplace_back(why_unordered(race.distance));
  if (race.cause != RaceCause::unordered) reasons.emplace_back(what_is_missing(race.cause));
  return reasons;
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
      return "This shuffle, vote or matrix instruction lies between the accesses, but it orders no "
             "memory.";
    case SyncKind::phase_wait:
      return "This wait at an mbarrier orders only what threads did before they arrived for its "
             "phase, and only for those that wait. The first access is not among that.";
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

void add_flag(const Scene& scene, Trace& trace, const facts::Race& race) {
  const bool is_fenced = race.cause == RaceCause::fence_scope;
  if (is_fenced) {
    trace.push_back({.where = scene.shown(race.block_fence),
                     .text = "This puts that access before the flag for the threads of this "
                             "block, and for no others."});
  }
  trace.push_back({.where = scene.shown(race.flag_set),
                   .text = is_fenced ? "This write tells other threads to go on."
                                     : "This write tells other threads to go on. No fence lies "
                                       "between that access and this one, so it can overtake."});
  trace.push_back({.where = scene.shown(race.flag_read),
                   .text = "Here the second thread learns of that write, and goes on."});
}

}  // namespace

Record record_of(const Scene& scene, const facts::Race& race) {
  if (race.copy) return racing_copy_record(scene, race, *race.copy);
  std::vector<std::string> details = reasons_for(race);
  details.insert(details.begin(),
                 fmt::format("Both accesses touch {}.",
                             phrases::byte_of(race.object, scene.finding.address.value_or(0))));
  return {fmt::format("Race on {} memory: {} after {}", phrases::space(scene.finding.space),
                      phrases::noun(scene.finding.access), phrases::noun(race.earlier.access)),
          std::move(details)};
}

Trace steps_of(const Scene& scene, const facts::Race& race) {
  if (race.copy) return racing_copy_steps(scene, race, *race.copy);
  const std::uint64_t address = scene.finding.address.value_or(0);
  const RelatedPlace& earlier = race.earlier;
  Trace trace;
  // With an mbarrier between, the block's barrier is not the last that both pass.
  const bool has_mbarrier =
      std::ranges::count(race.between, SyncKind::phase_wait, &facts::Synchronisation::kind) != 0;
  if (!race.last_barrier.empty() && !has_mbarrier) {
    trace.push_back({.where = scene.shown(race.last_barrier),
                     .text = "This is the last barrier that both threads pass. From here on, each "
                             "runs at its own pace."});
  }
  const auto first_access = static_cast<std::ptrdiff_t>(trace.size());
  trace.push_back(
      {.where = scene.shown(earlier.frames),
       .text = fmt::format("{} {} {}{}.", phrases::thread(earlier.thread, earlier.block),
                           phrases::verb(earlier.access), phrases::byte_of(race.object, address),
                           race.earlier_has_block_scope ? ", with block scope" : ""),
       .values = {address_card("address", address)}});
  if (race.cause == RaceCause::no_fence || race.cause == RaceCause::fence_scope) {
    add_flag(scene, trace, race);
  } else {
    add_synchronisation(scene, trace, race.between);
  }
  trace.push_back(
      {.where = scene.shown(scene.finding.site->device_frames),
       .text = fmt::format("{} {} the same place. {}{}",
                           phrases::thread(scene.finding.thread, scene.finding.block),
                           phrases::verb(scene.finding.access), fmt::join(reasons_for(race), " "),
                           race.cause == RaceCause::unordered ? " Either can come first." : ""),
       .values = {address_card("address", address)}});
  if (race.loop_end && trace.size() > 2) {
    const bool is_earlier = trace[first_access].where.line < trace.back().where.line;
    trace.insert(is_earlier ? trace.begin() + first_access : trace.end() - 1,
                 {.where = *race.loop_end,
                  .text = "One of the two threads goes round the loop here, and begins its next "
                          "round without waiting for the other."});
  }
  return trace;
}

}  // namespace casebook::evidence::story
