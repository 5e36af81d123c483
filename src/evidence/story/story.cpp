#include "evidence/story/story.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/graph_replay.hpp"
#include "evidence/story/events.hpp"
#include "evidence/story/narration.hpp"

namespace casebook::evidence::story {
namespace {

/// For the work of a graph, unless its story has told them: the two lines that led to it. They go
/// before the step that launches it, or else before the first on the device.
void add_capture_and_replay(const Scene& scene, Trace& trace) {
  const Site& site = *scene.finding.site;
  const RelatedPlace* const capture = first_related(site, RelatedPlace::Role::capture);
  const RelatedPlace* const replay = first_related(site, RelatedPlace::Role::replay);
  if (capture == nullptr || replay == nullptr || capture->frames != site.host_frames) return;
  const Frame replayed = scene.shown(replay->frames);
  if (std::ranges::find(trace, replayed, &TraceStep::where) != trace.end()) return;
  const Frame captured = scene.shown(capture->frames);
  auto first_of_work = std::ranges::find_if(
      trace, [&](const TraceStep& step) { return is_same_line(step.where, captured); });
  if (first_of_work == trace.end()) {
    first_of_work = std::ranges::find_if(
        trace, [](const TraceStep& step) { return step.where.module.empty(); });
  }
  trace.insert(
      first_of_work,
      {{.where = captured,
        .text =
            site.device_frames.empty()
                ? "This line puts its work in a graph, which keeps the addresses and not the bytes."
                : "This line puts the launch in a graph, which keeps the arguments as they are "
                  "now."},
       {.where = replayed, .text = "This line replays the graph."}});
}

}  // namespace

Record word_record(const Finding& finding, const TraceFacts& facts, const FrameJudge& judge) {
  const Scene scene{finding, judge};
  return std::visit([&](const auto& event) { return record_of(scene, event); }, facts.event);
}

Trace tell_steps(const Finding& finding, const FrameJudge& judge) {
  const Scene scene{finding, judge};
  const Site& site = *finding.site;
  if (site.facts) {
    Trace trace =
        std::visit([&](const auto& event) { return steps_of(scene, event); }, site.facts->event);
    if (site.facts->history) trace = narrate(*site.facts->history, scene, trace);
    add_capture_and_replay(scene, trace);
    return trace;
  }
  if (site.details.empty()) return {};
  if (site.device_frames.empty() && first_related(site, RelatedPlace::Role::replay) != nullptr) {
    Trace trace{{.where = scene.shown(site.host_frames), .text = site.title + '.'}};
    add_capture_and_replay(scene, trace);
    return trace;
  }
  if (!site.api_error) return {};
  return {{.where = scene.shown(site.host_frames),
           .text = fmt::format("{} fails with {}. {}", site.api_error->call, site.api_error->name,
                               site.details.front())}};
}

}  // namespace casebook::evidence::story
