#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"

namespace casebook::cli {

int run_reset(const Session& session, const std::string& case_name) {
  const workshop::Case& exercise = session.catalogue.find(case_name);
  session.warn_of_damage();
  const std::optional<std::filesystem::path> backup = session.workspace.reset(exercise);
  if (session.json) {
    print_case_json(session, exercise, backup);
    return exit_code::done;
  }
  print_paragraph(fmt::format("{} is the broken kernel again.",
                              shown_path(session.workspace.file_of(exercise))));
  if (backup) print_paragraph(fmt::format("Your version is kept as {}.", shown_path(*backup)));
  print_next({{session.command("start"), "read the brief again"},
              {session.command("check"), "judge your fix"}});
  return exit_code::done;
}

}  // namespace casebook::cli
