// Threads that go past a barrier at which the rest of their block waits.
#include <fmt/format.h>

#include "evidence/story/events.hpp"
#include "evidence/story/phrases.hpp"
#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

Trace bypass_step(const Scene& scene, const Frames& bypass) {
  if (bypass.empty()) return {};
  return {{.where = scene.shown(bypass),
           .text = "This condition can lead past the barrier. It must then do so for every thread "
                   "of the block."}};
}

std::string lead_phrase(const facts::UnevenRounds& rounds) {
  if (!rounds.lead) return "in another round of a loop that the compiler has unrolled";
  return counted(*rounds.lead, "round") + " further on in the loop";
}

}  // namespace

Record record_of(const Scene&, const facts::UnevenRounds& rounds) {
  return {
      "Threads of a block meet at a barrier in different rounds of a loop",
      {fmt::format("It opens for {} together with {}, {}.", phrases::threads(rounds.behind.threads),
                   phrases::threads(rounds.ahead.threads), lead_phrase(rounds))}};
}

Trace steps_of(const Scene& scene, const facts::UnevenRounds& rounds) {
  Trace trace = bypass_step(scene, rounds.bypass);
  trace.push_back(
      crowd_step(scene, rounds.behind, rounds.block_size, "waits", "wait", "at this barrier."));
  trace.push_back(crowd_step(scene, rounds.ahead, rounds.block_size, "arrives", "arrive",
                             fmt::format("at it too, but {}.", lead_phrase(rounds))));
  trace.push_back({.where = trace.back().where,
                   .text = "A GPU only counts arrivals, so the barrier opens. From here on, each "
                           "group reads what the other wrote for a different round."});
  return trace;
}

Record record_of(const Scene& scene, const facts::SkippedBarrier& barrier) {
  return {"Threads skip a barrier and go on working",
          {fmt::format("At the barrier: {}.", phrases::threads(barrier.waiting.threads)),
           fmt::format("Past it without waiting, with a write at {}: {}.",
                       phrases::file_and_line(scene.shown(barrier.skipping.frames)),
                       phrases::threads(barrier.skipping.threads))}};
}

Trace steps_of(const Scene& scene, const facts::SkippedBarrier& barrier) {
  Trace trace = bypass_step(scene, barrier.bypass);
  trace.push_back(
      crowd_step(scene, barrier.waiting, barrier.block_size, "waits", "wait", "at this barrier."));
  trace.push_back(crowd_step(scene, barrier.skipping, barrier.block_size, "skips it, and writes",
                             "skip it, and write",
                             "to memory here, in code that goes on without it."));
  trace.push_back({.where = scene.shown(barrier.waiting.frames),
                   .text = "The barrier opens only because those threads then exit. A thread may "
                           "return before a barrier, but one that goes on must reach it: a GPU "
                           "may hang here, or leave that work unordered."});
  return trace;
}

}  // namespace casebook::evidence::story
