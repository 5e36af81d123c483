#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/sharing.hpp"

namespace casebook::cli {

int run_reset(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = context.catalogue.find(case_name);
  context.warn_of_damage();
  const std::vector<std::filesystem::path> backups = context.workspace.reset(exercise);
  context.remember_cases();
  share(context);
  if (context.json) {
    print_case_json(context, exercise, backups);
    return exit_code::done;
  }
  print_paragraph(fmt::format("{} is the broken kernel again{}.",
                              shown_path(context.workspace.file_of(exercise)),
                              exercise.build.editable.empty() ? "" : ", and so are its headers"));
  for (const std::filesystem::path& backup : backups) {
    print_paragraph(fmt::format("Your version is kept as {}.", shown_path(backup)));
  }
  print_next({{context.command("start"), "read the brief again"},
              {context.command("check"), "judge your fix"}});
  return exit_code::done;
}

}  // namespace casebook::cli
