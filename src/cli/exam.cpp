#include "cli/exam.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/exam.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {

int run_exam(const Context& context, const ExamOptions& options) {
  if (options.output.empty()) throw InputError("-o needs the name of a folder");
  const std::vector<const workshop::Case*> cases = context.catalogue.select(options.case_names);
  workshop::export_exam(cases, options.output, options.hints);
  const workshop::Installation& installation = context.installation;
  for (const workshop::Case* exercise : cases) {
    const std::filesystem::path folder = exercise->folder.parent_path();
    const bool is_installed =
        folder == installation.shipped_cases ||
        (folder == installation.more_cases && installation.chosen_cases.more.empty());
    if (is_installed) {
      warn(fmt::format("the answer to {} is open to every user of this installation",
                       exercise->name));
    }
  }
  const std::filesystem::path folder = workshop::resolved_folder(options.output);
  if (context.json) {
    print_exam_json(cases, folder);
    return exit_code::done;
  }
  print_paragraph(fmt::format("Wrote {} to {}, with no answers.", counted(cases.size(), "case"),
                              shown_path(folder)),
                  0, Style::bold);
  print_next({{fmt::format("casebook start --cases {} --workspace exam-work", shell_word(folder)),
               "what learners type"}},
             "The tests, repros and headers are as you wrote them, so read their comments before "
             "you hand the folder out.");
  return exit_code::done;
}

}  // namespace casebook::cli
