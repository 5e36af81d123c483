#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {

int run_home(const Context& context) {
  if (!context.json && workshop::has_display() &&
      workshop::is_present(context.installation.viewer)) {
    run_view({});
  }
  const workshop::Case& exercise = context.workspace.current(context.catalogue);
  context.warn_about(exercise);
  if (context.json) {
    print_case_json(context, exercise);
    return exit_code::done;
  }
  print_paragraph("Casebook: find the root cause of real CUDA bugs.", 0, Style::dim);
  fmt::print("\n{}\n", paint(Style::bold, exercise.name + "  " + exercise.title));
  print_paragraph(exercise.symptom);

  const Step show{context.command("show " + exercise.short_name()), "read the evidence"};
  const Step list{context.command("list"), "see all the cases"};
  if (context.workspace.progress().of(exercise.name).solved) {
    print_next({{context.command("start"), "take the next case"}, list},
               "You have solved this one.");
  } else if (context.workspace.has_started(exercise)) {
    print_next({show, {context.command("check"), "judge your fix"}, list},
               fmt::format("Fix {}.", shown_path(context.workspace.file_of(exercise))));
  } else {
    print_next({{context.command("start"), "get your own copy of this case"}, show, list});
  }
  return exit_code::done;
}

}  // namespace casebook::cli
