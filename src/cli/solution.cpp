#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "cli/shared/sharing.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace casebook::cli {
namespace {

void print_claims(const std::vector<evidence::CauseClaim>& claims) {
  if (claims.empty()) return;
  fmt::print("\n{}\n", paint(Style::bold, "Your diagnosis"));
  for (auto claim = claims.rbegin(); claim != claims.rend(); ++claim) {
    print_paragraph(answer_to(*claim));
    if (!claim->because.empty()) print_paragraph(claim->because, 2);
  }
}

int tell_of_exam(const Context& context, const workshop::Case& exercise) {
  if (context.json) {
    print_solution_json(exercise, "");
  } else {
    print_paragraph("This case is set as an exam, so its answer is with your trainer.");
  }
  return exit_code::done;
}

}  // namespace

int run_solution(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = context.catalogue.find(case_name);
  if (exercise.is_exam) return tell_of_exam(context, exercise);
  const std::string write_up = read_file(exercise.solution_folder / "README.md");
  context.warn_about(exercise);
  std::string show = "show " + exercise.short_name();
  try {
    context.workspace.reveal(exercise);
    share(context);
  } catch (const EnvironmentError& error) {
    warn(fmt::format("the Root Cause and Fix pages will need --review: {}", error.what()));
    show += " --review";
  }
  if (context.json) {
    print_solution_json(exercise, write_up);
    return exit_code::done;
  }
  print_markdown(markdown::read_blocks(write_up));
  print_claims(context.workspace.progress().of(exercise.name).claims);
  const std::string name = exercise.short_name();
  print_next({{context.command(show + " --page 4"), "follow the steps to the fault"},
              {context.command(show + " --page 5"), "see the fix beside the bug"},
              context.workspace.progress().of(exercise.name).solved
                  ? Step{context.command("start"), "take the next case"}
                  : Step{context.command("check " + name), "judge your own fix"}});
  return exit_code::done;
}

}  // namespace casebook::cli
