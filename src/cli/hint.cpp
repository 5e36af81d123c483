#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "workshop/course/hints.hpp"

namespace casebook::cli {

int run_hint(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = context.case_for(case_name);
  context.warn_about(exercise);
  std::vector<std::string> hints = workshop::hints_of(exercise);
  const std::size_t available = hints.size();
  hints.resize(context.workspace.take_hint(exercise, static_cast<int>(available)));
  if (context.json) {
    print_hints_json(exercise, hints, available);
    return exit_code::done;
  }

  print_paragraph(exercise.short_name() + "  " + exercise.title, 0, Style::bold);
  for (std::size_t number = 1; number <= hints.size(); ++number) {
    const bool newest = number == hints.size();
    const std::string label = fmt::format("Hint {} of {}  ", number, available);
    print_beside("\n" + paint(newest ? Style::yellow : Style::dim, label), label.size(),
                 hints[number - 1], newest ? Style::plain : Style::dim);
  }
  const std::string name = " " + exercise.short_name();
  print_next({{context.command("check" + name), "judge your fix"},
              hints.size() < available
                  ? Step{context.command("hint" + name), "get a stronger hint"}
                  : Step{context.command("solution" + name), "read the answer"}});
  return exit_code::done;
}

}  // namespace casebook::cli
