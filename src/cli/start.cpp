#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "workshop/course/brief.hpp"

namespace casebook::cli {
namespace {

const workshop::Case& case_to_start(const Context& context, const std::string& case_name) {
  if (!case_name.empty()) return context.catalogue.find(case_name);
  const workshop::Case& current = context.workspace.current(context.catalogue);
  if (!context.workspace.progress().of(current.name).solved) return current;
  if (const workshop::Case* next = context.workspace.next_unsolved(context.catalogue)) return *next;
  warn("you have solved every case. To try one again, reset it.");
  return current;
}

}  // namespace

int run_start(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = case_to_start(context, case_name);
  const bool resumed = context.workspace.has_started(exercise);
  context.start(exercise);
  if (context.json) {
    print_case_json(context, exercise);
    return exit_code::done;
  }
  print_markdown(workshop::read_brief(exercise));
  print_next({{context.command("show " + exercise.short_name()),
               "read the evidence; `view` opens it in a window"},
              {context.command("run"), "run the failure, at any size and under any tool"},
              {context.command("diagnose --line N"), "say where the cause is"},
              {context.command("check"), "judge your fix"},
              {context.command("watch"), "judge it at every save"},
              {context.command("hint"), "get a nudge"}},
             fmt::format("Edit {}{}.", shown_path(context.workspace.file_of(exercise)),
                         resumed ? ", which is as you left it" : ""));
  return exit_code::done;
}

}  // namespace casebook::cli
