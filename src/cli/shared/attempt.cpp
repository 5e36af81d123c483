#include "cli/shared/attempt.hpp"

#include <fmt/format.h>

#include "cli/shared/json_reports.hpp"
#include "cli/shared/sharing.hpp"
#include "cli/shared/verdict_report.hpp"
#include "support/error.hpp"
#include "workshop/class/attempt_deed.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/judge/feedback.hpp"
#include "workshop/learner/module_record.hpp"

namespace casebook::cli {
namespace {

std::vector<Step> steps_after(const Context& context, const workshop::Case& exercise,
                              const workshop::CheckResult& result) {
  const std::string name = " " + exercise.short_name();
  if (result.verdict == workshop::Verdict::not_judged) {
    if (result.backend != evidence::Backend::gpu) {
      return {{context.command("doctor"), "see what works on this machine"}};
    }
    return {{context.command("check" + name + " --on cpu"), "use the simulator"}};
  }
  if (!result.compiler_errors.empty()) return {};
  if (exercise.is_exam) return {{context.command("list"), "see which cases are left"}};
  if (result.verdict == workshop::Verdict::fail) {
    return {{context.command("hint" + name), "get a nudge"}};
  }
  std::vector<Step> steps = {
      {context.command("show" + name + " --page 4"), "follow the steps to the fault"},
      {context.command("solution" + name), "read the write-up"}};
  if (const workshop::Case* next = context.workspace.next_unsolved(context.catalogue)) {
    steps.push_back({context.command("start " + next->short_name()), next->title});
  }
  return steps;
}

bool spoilers_are_open(const Context& context, const workshop::Case& exercise) {
  try {
    return context.workspace.progress().of(exercise.name).spoilers_open();
  } catch (const InputError&) {
    return false;  // Judging another file needs no workspace.
  }
}

void report(const Context& context, const workshop::Case& exercise,
            const std::filesystem::path& file, const workshop::CheckResult& result, bool hint,
            const std::optional<evidence::ModuleRecord>& completed) {
  evidence::Attempt described = describe_attempt(exercise, result, shown_path(file));
  described.completed_module = completed;
  const evidence::Attempt& attempt = described.told(hint || spoilers_are_open(context, exercise));
  print_verdict(exercise, result, attempt);
  std::vector<Step> steps = steps_after(context, exercise, result);
  const std::string subject =
      exercise.short_name() +
      (file == context.workspace.file_of(exercise) ? "" : " --file " + shell_word(file));
  if (!attempt.failed_tests.empty() && evidence::has_wrong_output(attempt.failed_tests[0])) {
    steps.insert(steps.begin(),
                 {context.command(fmt::format("inspect {} --test {} --why", subject,
                                              shell_word(attempt.failed_tests[0].title))),
                  "see which store wrote it"});
  }
  if (attempt.in_full) {
    steps.push_back({context.command(fmt::format("check {} --hint", subject)),
                     "see what only the simulator knows"});
  }
  print_next(steps, attempt.next_step);
}

}  // namespace

std::filesystem::path file_to_check(const Context& context, const workshop::Case& exercise,
                                    const CheckOptions& options) {
  if (!options.file.empty()) return options.file;
  std::filesystem::path file = context.workspace.file_of(exercise);
  const bool is_new = !context.workspace.has_started(exercise);
  context.start(exercise);
  if (is_new) warn(fmt::format("started {}: your copy is {}", exercise.name, shown_path(file)));
  return file;
}

workshop::CheckResult check_and_report(const Context& context, const workshop::Case& exercise,
                                       const std::filesystem::path& file,
                                       const CheckOptions& options, const std::stop_token& stop) {
  StatusLine status;
  workshop::JobOptions job = job_for(options.run, &status);
  job.stop = stop;
  std::error_code absent;
  const bool is_own_copy =
      std::filesystem::equivalent(file, context.workspace.file_of(exercise), absent);
  const workshop::Progress before =
      is_own_copy ? context.workspace.progress() : workshop::Progress{};
  workshop::CheckResult result = workshop::check(context.installation, exercise, file, job);
  status.clear();

  std::optional<evidence::ModuleRecord> completed;
  if (result.verdict == workshop::Verdict::pass && is_own_copy) {
    try {
      if (!context.workspace.mark_solved(exercise, before)) {
        warn(
            "the case was reset during this check, so this pass is of your earlier file, and was "
            "not recorded");
      }
      completed =
          module_completed_by(exercise, context.catalogue, before, context.workspace.progress());
    } catch (const EnvironmentError& error) {
      warn(fmt::format("your pass could not be recorded: {}", error.what()));
    }
  }
  if (is_own_copy) {
    note_in_journal(context.workspace.folder(), attempt_deed(exercise, result));
    share(context);
  }
  if (context.json) {
    print_check_json(context, exercise, file, result, completed.has_value());
  } else {
    report(context, exercise, file, result, options.hint, completed);
  }
  return result;
}

}  // namespace casebook::cli
