#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/error.hpp"
#include "workshop/course/new_case.hpp"

namespace casebook::cli {
namespace {

/// So that the skeleton can be shown and verified at once.
void capture_first_evidence(const Context& context, const workshop::Case& exercise) {
  try {
    StatusLine status;
    const workshop::Bench bench(context.installation,
                                job_for({.backend = evidence::Backend::cpu}, &status));
    const workshop::Capture capture = capture_case(bench, exercise, {});
    if (!capture.obstacle.empty()) throw EnvironmentError(capture.obstacle);
    evidence::save_pack(capture.pack, exercise.pack_folder(), evidence::Replace::yes);
  } catch (const EnvironmentError& error) {
    warn(fmt::format("it has no evidence yet: {}", error.what()));
  }
}

}  // namespace

int run_new(const Context& context, const std::string& name) {
  const workshop::Case exercise = workshop::create_case(context.installation, name);
  capture_first_evidence(context, exercise);
  if (context.json) {
    print_case_json(context, exercise);
    return exit_code::done;
  }
  print_paragraph("Created " + exercise.name, 0, Style::bold);
  print_paragraph(shown_path(exercise.folder), 2);
  print_paragraph(shown_path(exercise.solution_folder), 2);
  print_next(
      {{context.command("capture " + exercise.short_name()), "record its evidence"},
       {context.command("verify " + exercise.short_name()), "prove the case"}},
      "It works as it is. Put your bug in place of the sample one, as docs/author.md shows.");
  return exit_code::done;
}

}  // namespace casebook::cli
