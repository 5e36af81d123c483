#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/sharing.hpp"
#include "support/error.hpp"
#include "workshop/course/hints.hpp"

namespace casebook::cli {
namespace {

struct OpenHints {
  int count = 0;
  bool is_recorded = false;
};

OpenHints open_next_hint(const Context& context, const workshop::Case& exercise, int available) {
  try {
    return {context.workspace.take_hint(exercise, available), true};
  } catch (const EnvironmentError& error) {
    warn(fmt::format("this hint could not be recorded: {}", error.what()));
    return {std::min(context.workspace.progress().of(exercise.name).hints_taken + 1, available)};
  }
}

}  // namespace

int run_hint(const Context& context, const std::string& case_name, std::optional<int> up_to) {
  const workshop::Case& exercise = context.case_for(case_name);
  context.warn_about(exercise);
  std::vector<std::string> hints = workshop::hints_of(exercise);
  const std::size_t available = hints.size();
  const auto most = static_cast<int>(available);
  const OpenHints open =
      up_to ? OpenHints{std::min(*up_to, most)} : open_next_hint(context, exercise, most);
  if (open.is_recorded) share(context);
  hints.resize(open.count);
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
  if (exercise.is_exam && hints.size() == available) {
    fmt::print("\n");
    print_paragraph(fmt::format("This case is set as an exam, and has no {}hints.",
                                hints.empty() ? "" : "more "));
    print_next({{context.command("check" + name), "judge your fix"}});
    return exit_code::done;
  }
  const std::string stronger = open.is_recorded ? "" : fmt::format(" --up-to {}", open.count + 1);
  print_next({{context.command("check" + name), "judge your fix"},
              hints.size() < available
                  ? Step{context.command("hint" + name + stronger), "get a stronger hint"}
                  : Step{context.command("solution" + name), "read the answer"}});
  return exit_code::done;
}

}  // namespace casebook::cli
