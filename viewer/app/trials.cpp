#include "viewer/app/trials.hpp"

#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/repro_parameters.hpp"
#include "workshop/judge/experiment.hpp"
#include "workshop/judge/feedback.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::viewer {
namespace {

evidence::Trial describe_trial(workshop::ExperimentResult result) {
  evidence::Trial trial{result.verdict(), printable(result.outcomes.at(0).sentence)};
  for (const std::string& remark : result.remarks) trial.remarks.push_back(printable(remark));
  for (const std::string& command : result.commands) trial.commands.push_back(printable(command));
  trial.walkthrough =
      evidence::make_walkthrough({.pack = std::move(result.pack), .spoilers = false});
  for (evidence::SourceView& source : trial.walkthrough.sources) source.folds.clear();
  return trial;
}

/// With the file beside it, as when a check gets no further.
evidence::Trial unrun_trial(const workshop::Case& exercise, const std::filesystem::path& file,
                            evidence::Verdict verdict, const std::string& reason,
                            std::vector<workshop::Diagnostic> errors) {
  workshop::CheckResult unrun{.compiler_errors = std::move(errors)};
  unrun.attempt.sources = users_kernel(exercise, file).files();
  evidence::Attempt attempt = describe_attempt(exercise, unrun);
  return {.verdict = verdict,
          .reason = printable(reason),
          .compiler_errors = std::move(attempt.compiler_errors),
          .walkthrough = std::move(attempt.walkthrough)};
}

evidence::Trial try_trial(const workshop::Installation& installation,
                          const workshop::Case& exercise, const workshop::Experiment& experiment,
                          const workshop::JobOptions& job) {
  const std::filesystem::path file =
      experiment.file.empty() ? exercise.broken_file() : experiment.file;
  try {
    return describe_trial(run_experiment(installation, job, exercise, experiment));
  } catch (const workshop::CompileError& failure) {
    return unrun_trial(exercise, file, evidence::Verdict::fail,
                       file.filename().string() + " does not build, so nothing ran.",
                       failure.errors());
  } catch (const std::runtime_error& error) {
    return unrun_trial(exercise, file, evidence::Verdict::not_judged,
                       std::string("Nothing ran: ") + error.what(), {});
  }
}

}  // namespace

std::vector<evidence::Setting> settings_of(const workshop::Case& exercise,
                                           std::optional<evidence::Backend> backend) {
  std::vector<evidence::Setting> settings;
  if (!workshop::is_present(exercise.repro_file())) return settings;
  for (const workshop::ReproParameter& parameter : workshop::repro_parameters(exercise)) {
    settings.push_back({printable_line(parameter.name),
                        printable_line(backend == evidence::Backend::gpu ? parameter.reported
                                                                         : parameter.simulated),
                        printable_line(parameter.reported)});
  }
  return settings;
}

evidence::Trial run_trial(const workshop::Installation& installation,
                          const workshop::Workspace& workspace, const workshop::Case& exercise,
                          const evidence::TrialPlan& plan, const workshop::JobOptions& job) {
  workshop::Experiment experiment{.tools = {plan.tool}, .debug = plan.debug};
  if (workspace.has_started(exercise)) experiment.file = workspace.file_of(exercise);
  for (const evidence::Setting& setting : plan.settings) {
    if (!setting.value.empty()) experiment.changes.push_back(setting.name + "=" + setting.value);
  }
  try {
    return try_trial(installation, exercise, experiment, job);
  } catch (const std::exception& error) {
    return {.reason = printable(error.what())};
  }
}

}  // namespace casebook::viewer
