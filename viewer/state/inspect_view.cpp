#include "viewer/state/inspect_view.hpp"

#include <algorithm>

#include "evidence/inspect/notices.hpp"
#include "evidence/timeline/timelines.hpp"
#include "support/error.hpp"

namespace casebook::viewer {
namespace {

using inspect::Debugger;

ValuesPanel values_panel(const Debugger& debugger, const InspectChoices& choices) {
  ValuesPanel panel{
      touches_of(debugger.path(), debugger.step()),
      variable_rows(debugger.path(), debugger.step(), debugger.frame(), choices.open_values)};
  for (const inspect::CallFrame& frame : debugger.moment().stack()) {
    panel.calls.push_back(
        {function_of(debugger.playback(), frame), debugger.playback().text_of(frame.line)});
  }
  return panel;
}

ThreadsPanel threads_panel(const Debugger& debugger, const InspectChoices& choices) {
  ThreadsPanel panel{.expression = choices.across};
  const auto rows_with = [&](const std::set<std::string>& open) {
    return variable_rows(debugger.path(), debugger.step(), debugger.frame(), open);
  };
  // A struct has no heat, so its members are offered.
  std::set<std::string> structs;
  for (const inspect::VariableRow& row : rows_with({})) {
    if (row.has_parts && !row.type.ends_with(']')) structs.insert(row.expression);
  }
  for (const inspect::VariableRow& row : rows_with(structs)) {
    if (row.has_parts || row.value.look == inspect::ValueText::Look::absent) continue;
    panel.choices.push_back(row.expression);
  }
  constexpr std::ptrdiff_t most_choices = 16;
  panel.choices.erase(panel.choices.begin(),
                      panel.choices.end() - std::min(std::ssize(panel.choices), most_choices));
  const auto expression_of = [&](const std::string& text) -> std::optional<inspect::Expression> {
    try {
      inspect::Expression expression(text, debugger.playback().types);
      expression.evaluate(debugger.moment(), debugger.frame());
      return expression;
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  // What was chosen may be out of scope here; the newest variable then stands in.
  auto expression = expression_of(panel.expression);
  if (!expression) {
    panel.expression = panel.choices.empty() ? "threadIdx.x" : panel.choices.back();
    expression = expression_of(panel.expression);
  }
  if (std::count(panel.choices.begin(), panel.choices.end(), panel.expression) == 0) {
    panel.choices.push_back(panel.expression);
  }
  panel.spread = spread_of(debugger.path(), debugger.step(), debugger.frame(),
                           expression ? &*expression : nullptr, choices.in_hex);
  return panel;
}

/// Of this step, else the last before it, else the first after. A refused one comes first.
std::optional<inspect::Offset> nearest_access(const Debugger& debugger, inspect::Id buffer) {
  const inspect::Path& path = debugger.path();
  std::optional<inspect::Offset> found;
  const auto touches_buffer = [&](std::size_t step) {
    for (const inspect::Id id : path.accesses(step)) {
      const inspect::Offset where = offset_of(path, id);
      if (where.object != inspect::none && (buffer == inspect::none || where.object == buffer)) {
        found = where;
      }
    }
    return found.has_value();
  };
  if (!path.find(debugger.step() + 1, inspect::Direction::backward, touches_buffer)) {
    path.find(debugger.step(), inspect::Direction::forward, touches_buffer);
  }
  return found;
}

MemoryPanel memory_panel(const Debugger& debugger, const InspectChoices& choices) {
  const inspect::Playback& playback = debugger.playback();
  MemoryPanel panel{playback.buffers.in_use(), choices.buffer};
  if (panel.buffers.empty()) return panel;
  const auto near = nearest_access(debugger, choices.buffer);
  if (panel.shown == inspect::none) panel.shown = near ? near->object : panel.buffers.front();
  panel.elements = element_count(playback, panel.shown);

  // The window moves by thirds, so that it stands still while a thread works along a row.
  constexpr std::int64_t third = MemoryPanel::most_cells / 3;
  const std::int64_t index = near ? element_index(playback, *near) : 0;
  const std::int64_t around = (index - (index % third + third) % third) - third;
  const bool fits = index < MemoryPanel::most_cells && panel.elements <= MemoryPanel::most_cells;
  const std::int64_t first = choices.first_cell.value_or(
      index < 0 ? around : std::max<std::int64_t>(fits ? 0 : around, 0));
  const std::int64_t count = std::clamp<std::int64_t>(std::max(panel.elements, index + 4) - first,
                                                      0, MemoryPanel::most_cells);
  panel.cells = memory_cells(debugger.path(), debugger.step(), panel.shown, first,
                             static_cast<std::size_t>(count));
  return panel;
}

ComparePanel compare_panel(const Debugger& debugger) {
  const inspect::Path* peer = debugger.peer();
  if (peer == nullptr) {
    return {{}, spread_of(debugger.path(), debugger.step(), debugger.frame(), nullptr)};
  }
  const std::size_t step = matching_step(debugger.path(), debugger.step(), *peer).value_or(0);
  const bool shares_block = &peer->playback() == &debugger.playback();
  return {compare(debugger, *peer), shares_block
                                        ? spread_of(debugger.path(), debugger.step(), {}, nullptr)
                                        : spread_of(*peer, step, {}, nullptr)};
}

TimelinesPanel timelines_panel(const Debugger& debugger, bool with_answer) {
  const inspect::Recording& recording = debugger.playback().recording;
  const evidence::recording::Spot here{debugger.path().first_visit(debugger.step()),
                                       static_cast<std::uint8_t>(debugger.path().thread().lane())};
  return {warp_timeline(recording, evidence::TimelineOptions{with_answer}, here),
          stream_timeline(recording, evidence::TimelineOptions{with_answer}, recording.launch)};
}

std::vector<std::uint8_t> call_depths(const inspect::Path& path) {
  constexpr std::size_t most_samples = 240;
  std::vector<std::uint8_t> depths(std::min(path.size(), most_samples));
  const auto& calls = path.playback().recording.calls;
  for (std::size_t i = 0; i < depths.size(); ++i) {
    inspect::Id call = calls[path.call(i * path.size() / depths.size())].caller;
    for (; call != inspect::none && depths[i] < 3; call = calls[call].caller) ++depths[i];
  }
  return depths;
}

}  // namespace

InspectView compose_inspect_view(const Debugger& debugger, const InspectChoices& choices,
                                 bool with_answer) {
  const inspect::Path& path = debugger.path();
  const std::size_t step = debugger.step();
  InspectView view{.line = choices.line.value_or(debugger.frame().line),
                   .stack = debugger.moment().stack(),
                   .line_values = line_values(path, step),
                   .depths = call_depths(path),
                   .fault = debugger.fault_at(step)};
  view.times_at_line = path.times_at(view.line);
  view.rounds = choices.line ? path.rounds_near(step, view.line) : path.rounds(step);
  const auto around =
      view.rounds && choices.line ? path.rounds(step, view.rounds->heading) : view.rounds;
  view.is_in_loop = around && around->heading == view.rounds->heading;
  if (step + 1 == path.size() && view.fault.empty()) view.ending = ending_of(path);
  if (debugger.peer() != nullptr) view.parting_step = parting_step(path, *debugger.peer());

  switch (choices.panel) {
    case Panel::values:
      view.panel = values_panel(debugger, choices);
      break;
    case Panel::threads:
      view.panel = threads_panel(debugger, choices);
      break;
    case Panel::memory:
      view.panel = memory_panel(debugger, choices);
      break;
    case Panel::compare:
      view.panel = compare_panel(debugger);
      break;
    case Panel::timelines:
      view.panel = timelines_panel(debugger, with_answer);
      break;
    case Panel::launch:
      view.panel = LaunchPanel{spread_of(path, step, debugger.frame(), nullptr)};
      break;
    case Panel::console:
      view.panel = ConsolePanel{};
      break;
  }
  return view;
}

}  // namespace casebook::viewer
