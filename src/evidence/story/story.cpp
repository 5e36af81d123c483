#include "evidence/story/story.hpp"

#include <fmt/format.h>

#include "evidence/story/events.hpp"
#include "evidence/story/narration.hpp"

namespace casebook::evidence::story {

Record word_record(const Finding& finding, const TraceFacts& facts, const FrameJudge& judge) {
  const Scene scene{finding, judge};
  return std::visit([&](const auto& event) { return record_of(scene, event); }, facts.event);
}

Trace tell_steps(const Finding& finding, const FrameJudge& judge) {
  const Scene scene{finding, judge};
  const Site& site = *finding.site;
  if (site.facts) {
    const Trace own =
        std::visit([&](const auto& event) { return steps_of(scene, event); }, site.facts->event);
    return site.facts->history ? narrate(*site.facts->history, scene, own) : own;
  }
  if (!site.api_error || site.details.empty()) return {};
  return {{.where = scene.shown(site.host_frames),
           .text = fmt::format("{} fails with {}. {}", site.api_error->call, site.api_error->name,
                               site.details.front())}};
}

}  // namespace casebook::evidence::story
