#include "evidence/inspect/why.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

std::uint32_t size_of_stored(const Debugger& debugger, const Value& value) {
  if (value.home != Value::Home::variable && value.home != Value::Home::memory) {
    throw InputError("That is no variable, and it is not in memory. Ask about one of its parts.");
  }
  return debugger.playback().types[value.type].size;
}

/// The thread's last one to those bytes before the step.
Id last_assignment(const Debugger& debugger, const Value& value, std::uint32_t size) {
  const Playback& playback = debugger.playback();
  const Id time = playback.assignments_before(debugger.path().first_visit(debugger.step()));
  const std::span<const Id> all = playback.history.assignments(value.call, value.variable, time);
  const auto last = std::find_if(all.rbegin(), all.rend(), [&](Id id) {
    const recording::Assignment& set = playback.recording.assignments[id];
    return debugger.path().thread().is_in(set.lanes) && set.offset < value.place + size &&
           value.place < set.offset + set.size;
  });
  if (last == all.rend()) throw InputError("Nothing has set that yet.");
  return *last;
}

Offset offset_in_memory(const Debugger& debugger, const Value& value) {
  const Offset where = debugger.playback().buffers.nearest(value.place);
  if (where.object == none) throw InputError("That address is in no allocation.");
  return where;
}

/// As a trace calls it: "span.first".
std::string scalar_name(const Playback& playback, const Value& value, std::uint32_t size) {
  const recording::Variable& variable = playback.recording.variables[value.variable];
  std::string name = variable.name;
  playback.types.for_each_scalar({.type = variable.type}, value.place, size, [&](const Part& part) {
    name += part.suffix;
    return false;
  });
  return name;
}

}  // namespace

Origin origin_of(const Debugger& debugger, const Value& value, std::string_view name) {
  const std::uint32_t size = size_of_stored(debugger, value);
  const Playback& playback = debugger.playback();
  if (value.home == Value::Home::memory)
    return origin_of(debugger.path(), debugger.step(), offset_in_memory(debugger, value), size);
  const Id visit = playback.history.visit_of_assignment(last_assignment(debugger, value, size));
  return {fmt::format("{} was last set at {}.", name,
                      playback.text_of(playback.recording.visits[visit].line)),
          recording::Spot{visit, static_cast<std::uint8_t>(debugger.path().thread().lane())}};
}

BlockRequest question_about(const Debugger& debugger, const Value& value, std::string_view name) {
  const std::uint32_t size = size_of_stored(debugger, value);
  const Playback& playback = debugger.playback();
  if (playback.types.is_aggregate(value.type))
    throw InputError("Name one of its members or elements.");
  const Recording& recording = playback.recording;
  facts::Question question{.block = recording.block,
                           .thread = playback.index_of(debugger.path().thread()),
                           .variable = std::string(name)};
  if (value.home == Value::Home::variable) {
    question.variable = scalar_name(playback, value, size);
    question.visit = playback.history.visit_of_assignment(last_assignment(debugger, value, size));
  } else {
    const Origin origin = origin_of(debugger, value, name);
    question.visit = origin.spot
                         ? origin.spot->visit
                         : std::max<Id>(debugger.path().first_visit(debugger.step()), 1) - 1;
    question.address = value.place;
    question.size = size;
  }
  return {.launch = recording.launch,
          .block = recording.block,
          .window = recording.window.index,
          .question = question,
          .visit_count = recording.visits.size()};
}

Story story_of(const Run* answered, const facts::Question& question) {
  const Finding* const answer = answered != nullptr ? finding_with_history(*answered) : nullptr;
  if (answer == nullptr) {
    return {question.wrong_output ? "This run compares no output that is wrong"
                                  : "The run ended before it came to that value"};
  }
  Story story{printable_line(answer->site->title), answer->site->trace};
  for (TraceStep& step : story.steps) {
    step.text = printable_line(step.text);
    step.where.file = printable_line(step.where.file);
  }
  return story;
}

}  // namespace casebook::evidence::inspect
