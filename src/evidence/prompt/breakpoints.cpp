#include <algorithm>
#include <cctype>
#include <climits>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/inspect/expression.hpp"
#include "evidence/prompt/commands.hpp"
#include "support/error.hpp"

namespace casebook::evidence::prompt {
namespace {

using inspect::Breakpoint;
using inspect::Line;

/// The first line of its body, in the first thread that calls it.
Line function_line(const inspect::Playback& playback, std::string_view name) {
  const inspect::Recording& recording = playback.recording;
  std::vector<bool> is_wanted(recording.calls.size());
  std::transform(
      recording.calls.begin(), recording.calls.end(), is_wanted.begin(),
      [&](const recording::Call& call) {
        return call.function == name ||
               ("::" + qualified_name(call.function)).ends_with(fmt::format("::{}", name));
      });
  for (inspect::Id id = 0; id < recording.visits.size(); ++id) {
    const recording::Visit& visit = recording.visits[id];
    if (!is_wanted[visit.call]) continue;
    const inspect::Path path(
        playback, inspect::Thread::of(visit.warp, unsigned(std::countr_zero(visit.lanes))));
    const std::size_t first = path.step_at_time(id);
    return path.line(path.is_heading(first) ? first + 1 : first);
  }
  throw InputError(fmt::format("Function \"{}\" is not called in this block.", name));
}

void add_breakpoint(Turn& turn, bool is_temporary) {
  Debugger& debugger = turn.debugger;
  std::string_view rest = turn.rest;
  const bool is_here = rest.starts_with("if ");
  const Line line = parse_location(debugger, is_here ? "" : take_word(rest));
  Breakpoint breakpoint{.file = debugger.playback().files[line.file].name,
                        .line = line.number,
                        .is_temporary = is_temporary};
  if (!rest.empty()) {
    if (take_word(rest) != "if") throw InputError("Only `if` and a condition may follow the line.");
    breakpoint.condition = inspect::Expression(rest, debugger.playback().types).text();
  }
  const Breakpoint& added = debugger.add(std::move(breakpoint));
  turn.say("{} {}: file {}, line {}.", is_temporary ? "Temporary breakpoint" : "Breakpoint",
           added.number, added.file, added.line);
}

Breakpoint& numbered_breakpoint(Debugger& debugger, std::string_view text) {
  const auto number = static_cast<int>(parse_number(text, "A breakpoint", 1, INT_MAX));
  for (Breakpoint& breakpoint : debugger.breakpoints()) {
    if (breakpoint.number == number) return breakpoint;
  }
  throw InputError(fmt::format("No breakpoint number {}.", number));
}

}  // namespace

Line parse_location(const Debugger& debugger, std::string_view text) {
  const inspect::Playback& playback = debugger.playback();
  Line line = debugger.frame().line;
  const std::size_t colon = text.rfind(':');
  const std::string_view last = colon == text.npos ? text : text.substr(colon + 1);
  if (!last.empty() && std::isdigit(static_cast<unsigned char>(last[0])) == 0) {
    line = function_line(playback, text);
  } else if (!text.empty()) {
    line.number = static_cast<int>(parse_number(last, "A line", 1, INT_MAX));
    if (colon != text.npos) {
      const std::string_view name = base_name(text.substr(0, colon));
      const auto file = std::find_if(playback.files.begin(), playback.files.end(),
                                     [&](const auto& listing) { return listing.name == name; });
      if (file == playback.files.end())
        throw InputError(fmt::format("No source file named {}.", name));
      line.file = static_cast<inspect::Id>(file - playback.files.begin());
    }
  }
  if (line.file == inspect::none) throw InputError("This step has no source line.");
  const std::size_t lines = playback.files[line.file].lines.size();
  if (lines > 0 && static_cast<std::size_t>(line.number) > lines) {
    throw InputError(fmt::format("No line {} in {}.", line.number, playback.files[line.file].name));
  }
  return line;
}

void set_breakpoint(Turn& turn) {
  add_breakpoint(turn, false);
  const Breakpoint& added = turn.debugger.breakpoints().back();
  const std::string place = fmt::format("{}:{}", added.file, added.line);
  if (turn.debugger.path().times_at(parse_location(turn.debugger, place)) == 0) {
    turn.say("This thread never runs that line.");
  }
}

void set_temporary_breakpoint(Turn& turn) { add_breakpoint(turn, true); }

void watch(Turn& turn) {
  Debugger& debugger = turn.debugger;
  const inspect::Expression watched(turn.rest, debugger.playback().types);
  watched.evaluate(debugger.moment(), debugger.frame());
  turn.say("Watchpoint {}: {}", debugger.add({.watched = watched.text()}).number, watched.text());
}

void ignore(Turn& turn) {
  Breakpoint& breakpoint = numbered_breakpoint(turn.debugger, take_word(turn.rest));
  breakpoint.ignore_count = parse_number(turn.rest, "The count", 0, INT_MAX);
  turn.say("Will ignore next {} crossings of breakpoint {}.", breakpoint.ignore_count,
           breakpoint.number);
}

void delete_breakpoints(Turn& turn) {
  std::vector<int> numbers;
  while (!turn.rest.empty()) {
    numbers.push_back(numbered_breakpoint(turn.debugger, take_word(turn.rest)).number);
  }
  std::erase_if(turn.debugger.breakpoints(), [&](const Breakpoint& breakpoint) {
    return numbers.empty() || std::count(numbers.begin(), numbers.end(), breakpoint.number) > 0;
  });
}

void list_breakpoints(Turn& turn) {
  if (turn.debugger.breakpoints().empty()) turn.say("No breakpoints or watchpoints.");
  for (const Breakpoint& one : turn.debugger.breakpoints()) {
    turn.say("{:<4}{}{}", one.number,
             one.watched.empty() ? fmt::format("breakpoint at {}:{}", one.file, one.line)
                                 : "watchpoint on " + one.watched,
             one.condition.empty() ? "" : " if " + one.condition);
  }
}

}  // namespace casebook::evidence::prompt
