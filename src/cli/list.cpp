#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/text.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/learner/module_record.hpp"

namespace casebook::cli {
namespace {

void print_case_row(const Context& context, const workshop::Case& exercise,
                    const workshop::CaseProgress& state, bool current, std::size_t name_width,
                    std::size_t title_width) {
  constexpr std::array levels = {"easy  ", "medium", "hard  "};
  std::string status;
  if (state.solved) {
    status = paint(Style::green, "solved");
  } else if (state.revealed) {
    status = paint(Style::yellow, "revealed");
  } else if (context.workspace.has_started(exercise)) {
    status = paint(Style::yellow, "started");
  }
  if (state.spoilers_open()) {
    status += paint(Style::dim, fmt::format("  {}", fmt::join(exercise.topics, ", ")));
  }
  fmt::print("{} {}  {}  {}  {}\n", current ? paint(Style::cyan, ">") : " ",
             paint(Style::cyan, fit(exercise.short_name(), name_width)),
             paint(current ? Style::bold : Style::plain, fit(exercise.title, title_width)),
             paint(Style::dim, levels.at(exercise.difficulty - 1)), status);
}

}  // namespace

int run_list(const Context& context) {
  const workshop::Catalogue& catalogue = context.catalogue;
  const workshop::Progress progress = context.workspace.progress();
  context.warn_of_damage();
  for (const auto& entry : catalogue.unreadable) warn("a case is left out: " + entry.second);
  if (context.json) {
    print_list_json(context);
    return exit_code::done;
  }

  const workshop::Case& current = context.workspace.current(catalogue);
  std::size_t name_width = 0;
  std::size_t title_width = 0;
  std::size_t solved = 0;
  for (const workshop::Case& exercise : catalogue.cases) {
    name_width = std::max(name_width, text_width(printable_line(exercise.short_name())));
    title_width = std::max(title_width, text_width(exercise.title));
    solved += progress.of(exercise.name).solved ? 1 : 0;
  }
  for (const workshop::Module& module : catalogue.modules) {
    print_paragraph(module.title, 0, Style::bold);
    for (const std::string& name : module.cases) {
      print_case_row(context, catalogue.find(name), progress.of(name), name == current.name,
                     name_width, title_width);
    }
    if (count_solved(module, progress) == module.cases.size()) {
      print_paragraph(record_of(module, catalogue, progress).totals, 2, Style::green);
    }
    fmt::print("\n");
  }
  fmt::print("{} of {} solved.\n", solved, counted(catalogue.cases.size(), "case"));
  if (const workshop::CaseFolders& chosen = context.installation.chosen_cases;
      chosen.is_remembered) {
    print_paragraph(
        fmt::format("This workspace has the cases in {}. `start --cases shipped` leaves them.",
                    shown_path(chosen.cases.empty() ? chosen.more : chosen.cases)),
        0, Style::dim);
  }
  if (solved == catalogue.cases.size()) return exit_code::done;
  const bool in_hand = context.workspace.has_started(current) && !progress.of(current.name).solved;
  std::vector<Step> steps{
      in_hand ? Step{context.command("check"), "judge your fix of " + current.short_name()}
              : Step{context.command("start"), "take the next case"},
      {context.command("start CASE"), "jump to any case, by its number or name"}};
  if (!read_lessons(catalogue).empty()) {
    steps.push_back({context.command("lesson"), "the lessons and the cheat sheet"});
  }
  print_next(steps);
  return exit_code::done;
}

}  // namespace casebook::cli
