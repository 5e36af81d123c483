#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "support/files.hpp"

namespace casebook::cli {

int run_solution(const Session& session, const std::string& case_name) {
  const workshop::Case& exercise = session.catalogue.find(case_name);
  const std::string write_up = read_file(exercise.solution_folder / "README.md");
  session.warn_about(exercise);
  session.workspace.reveal(exercise);
  if (session.json) {
    print_solution_json(exercise, write_up);
    return exit_code::done;
  }
  print_markdown(write_up);
  const std::string name = exercise.short_name();
  print_next({{session.command("show " + name + " --page 4"), "follow the steps to the fault"},
              {session.command("show " + name + " --page 5"), "see the fix beside the bug"},
              session.workspace.progress().of(exercise.name).solved
                  ? Step{session.command("start"), "take the next case"}
                  : Step{session.command("check " + name), "judge your own fix"}});
  return exit_code::done;
}

}  // namespace casebook::cli
