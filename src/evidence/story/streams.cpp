// Work in two streams, or in a stream and on the host, that no event or synchronisation orders.
#include <fmt/format.h>

#include "evidence/function_name.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

using facts::StreamWork;

constexpr const char* host_goes_on = "The host goes on without waiting for it.";

std::string stream_name(const StreamWork& work) {
  return work.stream ? fmt::format("stream {}", *work.stream) : "the default stream";
}

std::string does_not_wait(const StreamWork& earlier) {
  return fmt::format("No event or synchronisation makes it wait for that work on {}.",
                     stream_name(earlier));
}

/// "kernel scale on stream 2"
std::string describe_work(const StreamWork& work) {
  return fmt::format("{} on {}",
                     work.kernel.empty() ? work.call : "kernel " + short_name(work.kernel),
                     stream_name(work));
}

std::string describe_use(const StreamWork& work) {
  if (!work.access) return describe_work(work);
  return fmt::format("the {} by {}", phrases::noun(work.access), describe_work(work));
}

std::string nothing_orders(const StreamWork& later, const StreamWork& earlier) {
  return fmt::format("No event or synchronisation makes {} wait for {}.", describe_use(later),
                     describe_use(earlier));
}

/// One step on the host's line and, for a kernel, one on its own. `what` follows the verb.
void add_work(const Scene& scene, Trace& trace, const StreamWork& work,
              const std::string& when_queued, const std::string& what = "") {
  trace.push_back(
      {.where = scene.shown(work.host_frames),
       .text = fmt::format("This line queues {}. {}", describe_work(work), when_queued)});
  if (!work.access) return;
  if (work.device_frames.empty()) {
    trace.back().text += fmt::format(" It {} {}", phrases::verb(work.access), what);
  } else {
    trace.push_back({.where = scene.shown(work.device_frames),
                     .text = fmt::format("That kernel {} {}", phrases::verb(work.access), what)});
  }
}

}  // namespace

Record record_of(const Scene&, const facts::StreamRace& race) {
  return {fmt::format("Race between streams: {} after an unordered {}",
                      phrases::noun(race.later.access), phrases::noun(race.earlier.access)),
          {nothing_orders(race.later, race.earlier)}};
}

Trace steps_of(const Scene& scene, const facts::StreamRace& race) {
  Trace trace;
  add_work(scene, trace, race.earlier, host_goes_on,
           phrases::byte_of(race.allocation, scene.finding.address.value_or(0)) + ".");
  add_work(scene, trace, race.later, does_not_wait(race.earlier),
           "the same byte. The two streams run side by side, so either can come first.");
  return trace;
}

Record record_of(const Scene&, const facts::FreedInUse& freed) {
  return {"Use after free: memory is freed while another stream may still use it",
          {nothing_orders(freed.free, freed.use)}};
}

Trace steps_of(const Scene& scene, const facts::FreedInUse& freed) {
  Trace trace = allocation_step(scene, freed.allocation);
  add_work(scene, trace, freed.use, host_goes_on, "that allocation.");
  if (freed.free.call == "cudaFree") {
    trace.push_back({.where = scene.shown(freed.free.host_frames),
                     .text = "This line frees the allocation. For stream-ordered memory, cudaFree "
                             "waits for no stream, so that work may still be using it."});
    return trace;
  }
  add_work(scene, trace, freed.free,
           does_not_wait(freed.use) + " The memory can be reused while it is still in use.");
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
  add_work(scene, trace, early.use, does_not_wait(early.allocation),
           "memory that may not exist yet.");
  return trace;
}

Record record_of(const Scene& scene, const facts::HostRace& race) {
  return {fmt::format("Race with the host: {} of memory that queued work {}",
                      phrases::noun(scene.finding.access), phrases::verb(race.work.access)),
          {fmt::format("No synchronisation makes the host wait for {}.", describe_use(race.work))}};
}

Trace steps_of(const Scene& scene, const facts::HostRace& race) {
  Trace trace;
  add_work(scene, trace, race.work, host_goes_on,
           phrases::byte_of(race.allocation, scene.finding.address.value_or(0)) + ".");
  trace.push_back(
      {.where = scene.shown(scene.finding.site->host_frames),
       .text = fmt::format("The host {} the same byte. It has not waited for {} since, "
                           "so either can come first.",
                           phrases::verb(scene.finding.access), stream_name(race.work))});
  return trace;
}

}  // namespace casebook::evidence::story
