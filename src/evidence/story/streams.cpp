// Work in two streams, or in a stream and on the host, that no event or synchronisation orders.
#include <fmt/format.h>

#include "evidence/function_name.hpp"
#include "evidence/graph_replay.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

using facts::StreamWork;

constexpr const char* host_goes_on = "The host goes on without waiting for it.";

bool is_of_graph(const StreamWork& work) { return !frames_of_replay(work.host_frames).empty(); }

/// The streams that stand for a graph's branches are the simulator's own, so they go unnamed.
std::string stream_name(const StreamWork& work) {
  if (is_of_graph(work)) return "the graph";
  return work.stream ? fmt::format("stream {}", *work.stream) : "the default stream";
}

std::string place_of_work(const StreamWork& work) {
  return is_of_graph(work) ? "in a graph" : "on " + stream_name(work);
}

const char* nothing_between(const StreamWork& later, const StreamWork& earlier) {
  return is_of_graph(later) && is_of_graph(earlier) ? "No edge, event or synchronisation"
                                                    : "No event or synchronisation";
}

std::string does_not_wait(const StreamWork& later, const StreamWork& earlier) {
  return fmt::format("{} makes it wait for that work {}.", nothing_between(later, earlier),
                     is_of_graph(earlier) ? "of the graph" : place_of_work(earlier));
}

std::string name_of_work(const StreamWork& work) {
  return work.kernel.empty() ? work.call : "kernel " + short_name(work.kernel);
}

/// "kernel scale on stream 2"
std::string describe_work(const StreamWork& work) {
  return name_of_work(work) + " " + place_of_work(work);
}

std::string describe_use(const StreamWork& work) {
  if (!work.access) return describe_work(work);
  return fmt::format("the {} by {}", phrases::noun(work.access), describe_work(work));
}

std::string nothing_orders(const StreamWork& later, const StreamWork& earlier) {
  return fmt::format("{} makes {} wait for {}.", nothing_between(later, earlier),
                     describe_use(later), describe_use(earlier));
}

/// One step on the host's line and, for a kernel, one on its own. `what` follows the verb.
void add_work(const Scene& scene, Trace& trace, const StreamWork& work,
              const std::string& when_queued, const std::string& what = "") {
  trace.push_back(
      {.where = scene.shown(frames_of_capture(work.host_frames)),
       .text = fmt::format("This line queues {}. {}", describe_work(work), when_queued)});
  if (is_of_graph(work)) {
    trace.back().text = fmt::format("This line puts {} in a graph.", name_of_work(work));
    trace.push_back({.where = scene.shown(frames_of_replay(work.host_frames)),
                     .text = fmt::format("This line replays the graph, and so queues {}. {}",
                                         name_of_work(work), when_queued)});
  }
  if (!work.access) return;
  if (work.device_frames.empty()) {
    trace.back().text += fmt::format(" It {} {}", phrases::verb(work.access), what);
  } else {
    trace.push_back({.where = scene.shown(work.device_frames),
                     .text = fmt::format("That kernel {} {}", phrases::verb(work.access), what)});
  }
}

std::string tell_hosts_access(const facts::HostRace& race, std::string_view verb) {
  using Cause = facts::HostRace::Cause;
  if (race.cause == Cause::no_fence) {
    return fmt::format(
        "The host {} the same byte. It has only read a flag of that kernel, and no "
        "__threadfence_system() stands between the write and the flag, so the flag can arrive "
        "first.",
        verb);
  }
  if (race.cause == Cause::host_function) {
    return fmt::format(
        "A host function {} the same byte. It is not in {}, and no event orders the two streams, "
        "so either can come first.",
        verb, stream_name(race.work));
  }
  return fmt::format(
      "The host {} the same byte. It has not waited for {} since, so either can come first.", verb,
      stream_name(race.work));
}

}  // namespace

Record record_of(const Scene&, const facts::StreamRace& race) {
  return {
      fmt::format("Race between {}: {} after an unordered {}",
                  is_of_graph(race.earlier) && is_of_graph(race.later) ? "graph nodes" : "streams",
                  phrases::noun(race.later.access), phrases::noun(race.earlier.access)),
      {nothing_orders(race.later, race.earlier)}};
}

Trace steps_of(const Scene& scene, const facts::StreamRace& race) {
  Trace trace;
  add_work(scene, trace, race.earlier, host_goes_on,
           phrases::byte_of(race.allocation, scene.finding.address.value_or(0)) + ".");
  add_work(scene, trace, race.later, does_not_wait(race.later, race.earlier),
           fmt::format("the same byte. The two {} run side by side, so either can come first.",
                       is_of_graph(race.earlier) && is_of_graph(race.later) ? "nodes" : "streams"));
  return trace;
}

Record record_of(const Scene&, const facts::FreedInUse& freed) {
  if (is_of_graph(freed.use) && freed.free.call == "cudaFree") {
    return {"Use after free: a graph holds the address of memory that is freed",
            {fmt::format("The free does not come after {}.", describe_use(freed.use))}};
  }
  return {"Use after free: memory is freed while another stream may still use it",
          {nothing_orders(freed.free, freed.use)}};
}

Trace steps_of(const Scene& scene, const facts::FreedInUse& freed) {
  Trace trace = allocation_step(scene, freed.allocation);
  add_work(scene, trace, freed.use, host_goes_on, "that allocation.");
  if (is_of_graph(freed.use) && freed.free.call == "cudaFree") {
    trace.push_back(
        {.where = scene.shown(freed.free.host_frames),
         .text = "This line frees the allocation before that, but the graph keeps its address.",
         .mark = OriginKind::freed});
    return trace;
  }
  if (freed.free.call == "cudaFree") {
    trace.push_back({.where = scene.shown(freed.free.host_frames),
                     .text = "This line frees the allocation. For stream-ordered memory, cudaFree "
                             "waits for no stream, so that work may still be using it."});
    return trace;
  }
  add_work(
      scene, trace, freed.free,
      does_not_wait(freed.free, freed.use) + " The memory can be reused while it is still in use.");
  return trace;
}

Record record_of(const Scene&, const facts::UsedBeforeAllocation& early) {
  return {"Race between streams: memory is used before its allocation has happened",
          {nothing_orders(early.use, early.allocation)}};
}

Trace steps_of(const Scene& scene, const facts::UsedBeforeAllocation& early) {
  Trace trace;
  add_work(scene, trace, early.allocation,
           "The pointer comes back at once, but the memory is there only from this point of the "
           "stream.");
  add_work(scene, trace, early.use, does_not_wait(early.use, early.allocation),
           "memory that may not exist yet.");
  return trace;
}

Record record_of(const Scene& scene, const facts::HostRace& race) {
  const std::string use = describe_use(race.work);
  const std::string detail =
      race.cause == facts::HostRace::Cause::no_fence
          ? fmt::format("The host has read a flag, but that does not order it after {}.", use)
      : race.cause == facts::HostRace::Cause::host_function
          ? fmt::format("Nothing orders the host function with {}.", use)
          : fmt::format("No synchronisation makes the host wait for {}.", use);
  return {fmt::format("Race with the host: {} of memory that queued work {}",
                      phrases::noun(scene.finding.access), phrases::verb(race.work.access)),
          {detail}};
}

Trace steps_of(const Scene& scene, const facts::HostRace& race) {
  Trace trace;
  add_work(scene, trace, race.work, host_goes_on,
           phrases::byte_of(race.allocation, scene.finding.address.value_or(0)) + ".");
  trace.push_back({.where = scene.shown(scene.finding.site->host_frames),
                   .text = tell_hosts_access(race, phrases::verb(scene.finding.access))});
  return trace;
}

}  // namespace casebook::evidence::story
