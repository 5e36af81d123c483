#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {

int run_home(const Session& session) {
  if (!session.json && workshop::has_display() &&
      workshop::is_present(session.installation.viewer)) {
    run_view({});
  }
  const workshop::Case& exercise = session.workspace.current(session.catalogue);
  session.warn_about(exercise);
  if (session.json) {
    print_case_json(session, exercise);
    return exit_code::done;
  }
  print_paragraph("Casebook: find the root cause of real CUDA bugs.", 0, Style::dim);
  fmt::print("\n{}\n", paint(Style::bold, exercise.name + "  " + exercise.title));
  print_paragraph(exercise.symptom);

  const Step show{session.command("show " + exercise.short_name()), "read the evidence"};
  const Step list{session.command("list"), "see all the cases"};
  if (session.workspace.progress().of(exercise.name).solved) {
    print_next({{session.command("start"), "take the next case"}, list},
               "You have solved this one.");
  } else if (session.workspace.has_started(exercise)) {
    print_next({show, {session.command("check"), "judge your fix"}, list},
               fmt::format("Fix {}.", shown_path(session.workspace.file_of(exercise))));
  } else {
    print_next({{session.command("start"), "get your own copy of this case"}, show, list});
  }
  return exit_code::done;
}

}  // namespace casebook::cli
