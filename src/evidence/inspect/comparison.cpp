#include "evidence/inspect/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/inspect/variables.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

std::string what_follows(const Path& path, std::size_t step) {
  if (step < path.size()) return fmt::format("goes on to line {}", path.line(step).number);
  return path.playback().is_faulty(path.thread()) ? "stops" : "ends";
}

void find_parting(Comparison& comparison, const Path& own, const Path& other) {
  comparison.parting_step = parting_step(own, other);
  if (own.landmark(0) != other.landmark(0)) {
    comparison.parting = "Their recordings begin at different steps.";
  } else if (!comparison.parting_step) {
    comparison.parting = fmt::format("Both take the same {}.", counted(own.size(), "step"));
  } else {
    const std::size_t alike = *comparison.parting_step + 1;
    comparison.parting = fmt::format(
        "Their paths first part at line {}, in step {}: this thread {}, and the other {}.",
        own.line(alike - 1).number, alike, what_follows(own, alike), what_follows(other, alike));
  }
}

}  // namespace

std::optional<std::size_t> parting_step(const Path& own, const Path& other) {
  std::size_t alike = 0;
  while (alike < own.size() && alike < other.size() &&
         own.landmark(alike) == other.landmark(alike)) {
    ++alike;
  }
  if (alike == 0 || (alike == own.size() && alike == other.size())) return std::nullopt;
  return alike - 1;
}

Comparison compare(const Debugger& debugger, const Path& other) {
  const Path& own = debugger.path();
  Comparison comparison{thread_name(other), other.playback().is_faulty(other.thread())
                                                ? "has a fault"
                                                : "has no fault"};
  find_parting(comparison, own, other);

  std::vector<VariableRow> others;
  if (const auto step = matching_step(own, debugger.step(), other)) {
    if (other.landmark(*step) != own.landmark(debugger.step())) {
      comparison.caveat = fmt::format(
          "The other thread does not take this step. Its values are from line {}, the last that "
          "both ran.",
          other.line(*step).number);
    }
    const std::string function = function_of(own.playback(), debugger.frame());
    for (const CallFrame& frame : Moment::before(other, *step).stack()) {
      if (others.empty() && function_of(other.playback(), frame) == function) {
        others = variable_rows(other, *step, frame, {});
      }
    }
  }
  for (VariableRow& row : variable_rows(own, debugger.step(), debugger.frame(), {})) {
    if (row.is_in_memory) continue;  // It would differ only by when each thread looked.
    // An inner variable may have an outer one's name, so each is matched once.
    const auto same = std::find_if(others.begin(), others.end(),
                                   [&](const VariableRow& one) { return one.label == row.label; });
    comparison.rows.push_back(
        {std::move(row.label), std::move(row.value),
         same != others.end() ? same->value : ValueText{"-", ValueText::Look::absent}});
    if (same != others.end()) others.erase(same);
  }
  return comparison;
}

}  // namespace casebook::evidence::inspect
