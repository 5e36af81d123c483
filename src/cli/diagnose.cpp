#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/sharing.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

/// The learner may have counted in their own copy, where that number is now another line.
void warn_if_moved(const Context& context, const workshop::Case& exercise, const std::string& name,
                   int line, std::string_view shipped) {
  const std::filesystem::path file = context.workspace.file_of(exercise).replace_filename(name);
  if (!workshop::is_present(file)) return;
  const std::string copy = read_file(file);
  const std::vector<std::string_view> lines = split_lines(copy);
  if (static_cast<std::size_t>(line) <= lines.size() && trim(lines[line - 1]) == trim(shipped)) {
    return;
  }
  warn(fmt::format("line {} of your copy differs: this is about the shipped file, which `{}` shows",
                   line, context.command("show " + exercise.short_name() + " --page 1")));
}

void print_answer(const Context& context, const workshop::Case& exercise,
                  const evidence::CauseClaim& claim, std::string_view code) {
  const bool found = claim.role == evidence::LineRole::cause;
  print_paragraph(exercise.short_name() + "  " + exercise.title, 0, Style::bold);
  fmt::print("\n  {} {}\n", paint(Style::dim, fmt::format("{:>3} |", claim.line)),
             paint(Style::plain, ellipsize(code, 200)));
  if (!claim.because.empty()) {
    print_beside("\n  " + paint(Style::dim, "Because") + " ", 10, claim.because);
  }
  fmt::print("\n");
  if (exercise.is_exam) {
    print_paragraph("Noted for your trainer: an exam does not say where its cause is.");
    print_next({{context.command("check " + exercise.short_name()), "judge your fix"}});
    return;
  }
  print_paragraph(answer_to(claim), 0, found ? Style::green : Style::yellow);

  const std::string name = " " + exercise.short_name();
  std::vector<Step> steps{{context.command("check" + name), "judge your fix"}};
  if (!found && claim.role) {
    steps = {{context.command("show" + name), "read the evidence again"},
             {context.command("hint" + name), "get a nudge"}};
  }
  if (!found && !exercise.build.editable.empty()) {
    steps.push_back({context.command("diagnose" + name + " --file NAME --line N"),
                     "name a line of any of its files"});
  }
  print_next(steps, advice_after(claim));
}

}  // namespace

int run_diagnose(const Context& context, const DiagnoseOptions& options) {
  const workshop::Case& exercise = context.case_for(options.case_name, options.file);
  const std::string name =
      !options.file.has_filename() ? workshop::broken_file_name : options.file.filename().string();
  const evidence::CauseClaim claim = judge_claim(exercise, options.line, options.because, name);
  const std::string shipped = read_file(exercise.folder / name);
  const std::string_view code = split_lines(shipped).at(claim.line - 1);
  context.warn_of_damage();
  warn_if_moved(context, exercise, name, claim.line, code);
  try {
    context.workspace.record_claim(exercise, claim);
    share(context);
  } catch (const EnvironmentError& error) {
    warn(fmt::format("your diagnosis could not be recorded: {}", error.what()));
  }
  if (context.json) {
    print_claim_json(exercise, claim);
  } else {
    print_answer(context, exercise, claim, code);
  }
  return claim.role || exercise.is_exam ? exit_code::done
                                        : exit_code::of(workshop::Verdict::not_judged);
}

}  // namespace casebook::cli
