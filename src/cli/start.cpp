#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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

/// A brief lists its commands for those who read the file. Here the next steps follow it.
std::string without_commands(const std::string& brief, const workshop::Case& exercise) {
  std::string kept;
  for (const std::string_view line : split_lines(brief)) {
    if (!trim(line).starts_with("casebook ") || !contains(line, exercise.short_name())) {
      kept.append(line) += '\n';
    }
  }
  constexpr std::string_view emptied = "```sh\n```\n";
  if (const std::size_t at = kept.find(emptied); at != kept.npos) kept.erase(at, emptied.size());
  return kept;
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
  print_markdown(without_commands(read_file(exercise.brief_file()), exercise));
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
