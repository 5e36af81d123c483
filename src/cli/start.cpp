#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "support/files.hpp"

namespace casebook::cli {
namespace {

const workshop::Case& case_to_start(const Session& session, const std::string& case_name) {
  if (!case_name.empty()) return session.catalogue.find(case_name);
  const workshop::Case& current = session.workspace.current(session.catalogue);
  if (!session.workspace.progress().of(current.name).solved) return current;
  if (const workshop::Case* next = session.workspace.next_unsolved(session.catalogue)) return *next;
  warn("you have solved every case. To try one again, reset it.");
  return current;
}

}  // namespace

int run_start(const Session& session, const std::string& case_name) {
  const workshop::Case& exercise = case_to_start(session, case_name);
  const bool resumed = session.workspace.has_started(exercise);
  session.start(exercise);
  if (session.json) {
    print_case_json(session, exercise);
    return exit_code::done;
  }
  print_markdown(read_file(exercise.brief_file()));
  print_next({{session.command("show " + exercise.short_name()),
               "read the evidence; `view` opens it in a window"},
              {session.command("check"), "judge your fix"},
              {session.command("watch"), "judge it at every save"},
              {session.command("hint"), "get a nudge"}},
             fmt::format("Edit {}{}.", shown_path(session.workspace.file_of(exercise)),
                         resumed ? ", which is as you left it" : ""));
  return exit_code::done;
}

}  // namespace casebook::cli
