#include "cli/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <set>

#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/verdict_report.hpp"
#include "evidence/render/json.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/repro_parameters.hpp"

namespace casebook::cli {
namespace {

/// A pipe gets all of it, for grep.
void print_program_output(const std::string& heading, const std::string& output) {
  constexpr std::size_t most_lines_on_a_terminal = 100;
  fmt::print("\n  {}\n", paint(Style::bold, heading));
  const std::vector<std::string> lines =
      evidence::excerpt(output, isatty(STDOUT_FILENO) != 0 ? most_lines_on_a_terminal : SIZE_MAX);
  for (const std::string& line : lines) fmt::print("    {}\n", line);
  if (lines.empty()) fmt::print("    {}\n", paint(Style::dim, "nothing"));
}

void print_outcome(const evidence::Pack& pack, const evidence::Run& run,
                   const workshop::RunOutcome& outcome) {
  constexpr std::array words = {"RAN", "FAILED", "NOT JUDGED"};
  const std::string word = words.at(static_cast<std::size_t>(outcome.verdict));
  fmt::print("\n");
  print_beside(paint(style_of(outcome.verdict), word) + "  ", word.size() + 2, outcome.sentence,
               Style::bold);
  print_findings(run, evidence::frame_judge(pack));
}

void print_experiment(const workshop::ExperimentResult& result) {
  const evidence::Pack& pack = result.pack;
  for (std::size_t index = 0; index < pack.runs.size(); ++index) {
    const evidence::Run& run = pack.runs[index];
    if (index == 0 || run.program_output != pack.runs[index - 1].program_output) {
      print_program_output(pack.runs.size() == 1
                               ? "The program printed:"
                               : fmt::format("Under {}, the program printed:", name_of(run.tool)),
                           run.program_output);
    }
    print_outcome(pack, run, result.outcomes[index]);
  }
  std::set<std::string> said;
  const auto say = [&](Style style, const std::string& label, const std::string& sentence) {
    if (!said.insert(sentence).second) return;
    print_beside((said.size() == 1 ? "\n  " : "  ") + paint(style, fit(label, 9)), 11, sentence);
  };
  for (const evidence::Run& run : pack.runs) {
    for (const std::string& sentence : run.partial) say(Style::yellow, "Partial", sentence);
  }
  for (const std::string& sentence : result.remarks) say(Style::dim, "Note", sentence);
  // Never wrapped, so that they can be pasted.
  fmt::print("\n  {}\n", paint(Style::bold, "By hand, on a GPU:"));
  for (const std::string& command : result.commands) {
    fmt::print("    {}\n", paint(Style::cyan, command));
  }
}

/// Each is this run again with one thing changed, and none hints at the right tool.
std::vector<Step> further_runs(const Context& context, const workshop::Case& exercise,
                               const RunOptions& options) {
  const workshop::Experiment& experiment = options.experiment;
  std::string same = "run " + exercise.short_name();
  if (!experiment.file.empty()) same += " --file " + shell_word(experiment.file);
  if (!experiment.test.empty()) same += " --test " + shell_quoted(experiment.test);
  if (experiment.debug) same += " --debug";
  std::string changed = same;
  for (const std::string& change : experiment.changes) changed += " " + shell_quoted(change);

  std::vector<Step> steps;
  if (experiment.tools.size() == 1) {
    steps.push_back(
        {context.command(changed + " --tool TOOL"), "memcheck, racecheck, initcheck or synccheck"});
  }
  std::string names;
  for (const workshop::ReproParameter& parameter : workshop::repro_parameters(exercise)) {
    names += " " + parameter.name + "=N";
  }
  if (!names.empty() && experiment.test.empty()) {
    steps.push_back({context.command(same + names), "other inputs"});
  }
  if (!options.output.empty()) {
    steps.push_back({context.command("view " + shell_word(options.output)), "open what you saved"});
  }
  if (!context.workspace.has_started(exercise)) {
    steps.push_back({context.command("start " + exercise.short_name()), "get a copy to edit"});
  }
  return steps;
}

int report_unbuilt(const Context& context, const workshop::Case& exercise,
                   const workshop::CompileError& failure, const std::filesystem::path& file) {
  if (context.json) {
    print_compile_failure_json(failure.errors());
    return exit_code::code_failed;
  }
  const workshop::Source source = users_kernel(exercise, file);
  print_paragraph(shown_path(file) + " does not build, so nothing ran.", 0, Style::red);
  print_compiler_errors(failure.errors(), {source.name, source.text}, file, source.headers);
  return exit_code::code_failed;
}

}  // namespace

int run_run(const Context& context, const RunOptions& given) {
  RunOptions options = given;
  workshop::Arguments& changes = options.experiment.changes = options.words;
  std::string case_name;
  if (!changes.empty() && !contains(changes[0], "=")) {
    case_name = changes[0];
    changes.erase(changes.begin());
  }
  const workshop::Case& exercise = context.case_for(case_name, options.experiment.file);
  workshop::check_repro_arguments(exercise, changes);
  const auto replace = static_cast<evidence::Replace>(options.force);
  if (!options.output.empty()) evidence::check_pack_destination(options.output, replace);
  if (!context.json) offer_toolkit(context.installation);

  workshop::Experiment experiment = options.experiment;
  if (experiment.file.empty() && context.workspace.has_started(exercise)) {
    context.start(exercise);
    experiment.file = context.workspace.file_of(exercise);
  }
  workshop::ExperimentResult result;
  try {
    StatusLine status;
    result =
        run_experiment(context.installation, job_for(options.run, &status), exercise, experiment);
  } catch (const workshop::CompileError& failure) {
    return report_unbuilt(context, exercise, failure,
                          experiment.file.empty() ? exercise.broken_file() : experiment.file);
  }
  if (!options.output.empty()) evidence::save_pack(result.pack, options.output, replace);

  if (context.json) {
    evidence::write_json(std::cout, result.pack, result.commands);
  } else {
    fmt::print("{}{}\n", paint(Style::bold, exercise.short_name() + "  " + exercise.title),
               paint(Style::dim, fmt::format("  ({}{}, on the {})",
                                             experiment.file.empty() ? "the shipped kernel"
                                                                     : shown_path(experiment.file),
                                             experiment.debug ? " with -G" : "",
                                             result.pack.runs[0].provenance.device)));
    print_experiment(result);
    if (const auto steps = further_runs(context, exercise, options); !steps.empty())
      print_next(steps);
  }
  return exit_code::of(result.verdict());
}

}  // namespace casebook::cli
