#include "evidence/walkthrough/run_choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "evidence/names.hpp"
#include "support/error.hpp"

namespace casebook::evidence {

std::string tool_label(Tool tool) {
  if (tool == Tool::unknown) return "sanitizer";
  return tool == Tool::none ? "no tool" : std::string(name_of(tool));
}

std::string_view what_it_sees(Tool tool) {
  switch (tool) {
    case Tool::memcheck:
      return "accesses out of bounds or misaligned, failed CUDA calls, and leaks";
    case Tool::racecheck:
      return "races on shared memory";
    case Tool::initcheck:
      return "reads of global memory that nothing has written";
    case Tool::synccheck:
      return "barriers that threads disagree on, and wrong warp masks";
    default:
      return {};
  }
}

bool is_kept_back(const Subject& subject, const Run& run) {
  return !subject.spoilers && run.backend != primary_run(subject.pack).backend;
}

void show_run_under(Pack& pack, Tool tool) {
  const auto run = std::ranges::find(pack.runs, tool, &Run::tool);
  if (run != pack.runs.end()) {
    pack.shown = run - pack.runs.begin();
    return;
  }
  std::set<std::string_view> tools;
  for (const Run& other : pack.runs) {
    if (other.tool != Tool::unknown) tools.insert(name_of(other.tool));
  }
  throw InputError(fmt::format("this evidence has no run for --tool {}: {}", name_of(tool),
                               tools.empty() ? "its log does not say which tool wrote it"
                                             : fmt::format("it has {}", fmt::join(tools, ", "))));
}

RunChoices run_choices(const Subject& subject) {
  constexpr std::size_t most_choices = 12;
  const Pack& pack = subject.pack;
  const Run& shown = shown_run(pack);
  RunChoices choices{.asks_for_a_tool = subject.withholds_tool && shown.tool == Tool::none};
  for (std::size_t index = 0; index < std::min(pack.runs.size(), most_choices); ++index) {
    const Run& run = pack.runs[index];
    if (is_kept_back(subject, run)) continue;
    choices.runs.push_back(
        {index, tool_label(run.tool) + (run.schedule == Schedule::hostile ? ", hostile" : ""),
         &run == &shown});
  }
  std::ranges::stable_sort(choices.runs, {}, [&](const RunChoices::Choice& choice) {
    return std::ranges::find(tools_to_pick, pack.runs[choice.index].tool) - tools_to_pick.begin();
  });
  if (choices.runs.size() == 1) choices.runs.clear();
  if (pack.shown && shown.complete && shown.findings.empty() && !what_it_sees(shown.tool).empty()) {
    choices.silence = fmt::format("{} sees {}. Its silence rules out nothing else.",
                                  name_of(shown.tool), what_it_sees(shown.tool));
  }
  return choices;
}

}  // namespace casebook::evidence
