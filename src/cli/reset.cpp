#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"

namespace casebook::cli {

int run_reset(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = context.catalogue.find(case_name);
  context.warn_of_damage();
  const std::optional<std::filesystem::path> backup = context.workspace.reset(exercise);
  if (context.json) {
    print_case_json(context, exercise, backup);
    return exit_code::done;
  }
  print_paragraph(fmt::format("{} is the broken kernel again.",
                              shown_path(context.workspace.file_of(exercise))));
  if (backup) print_paragraph(fmt::format("Your version is kept as {}.", shown_path(*backup)));
  print_next({{context.command("start"), "read the brief again"},
              {context.command("check"), "judge your fix"}});
  return exit_code::done;
}

}  // namespace casebook::cli
