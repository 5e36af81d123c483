#include "workshop/judge/experiment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/pack/sources.hpp"
#include "evidence/tool_sight.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/repro_parameters.hpp"
#include "workshop/judge/test_report.hpp"
#include "workshop/learner/by_hand.hpp"
#include "workshop/run/execution.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// In warp instructions: about two seconds of the simulator's time.
constexpr std::uint64_t experiment_sample_budget = 40'000'000;
constexpr int experiment_print_limit = 32;
constexpr std::uint64_t most_experiment_output = 64 << 20;
constexpr int refused_argument_status = 2;

/// One that names no file beside it is cached, so that another tool or size costs no compile.
Source kernel_to_run(const Case& exercise, const std::filesystem::path& file) {
  if (file.empty()) return shipped_kernel(exercise);
  Source kernel = users_kernel(exercise, file);
  std::string text;
  for (const evidence::SourceFile& own : kernel.files()) text += own.text;
  const auto may_be_included = [&](const std::filesystem::path& entry) {
    const std::string name = entry.filename();
    return name != harness_name && !is_present(exercise.folder / name) &&
           (contains(text, '"' + name) || contains(text, '<' + name));
  };
  if (!contains(text, "./") && std::ranges::none_of(entries_of(kernel.folder), may_be_included)) {
    kernel.folder.clear();
  }
  return kernel;
}

/// Runs the program, and also gives what a test program reported.
std::pair<Execution, TestReport> execute_with_report(const Bench& bench, RunRequest request) {
  const TemporaryFolder scratch;
  const std::filesystem::path file = std::filesystem::absolute(scratch.path() / "report");
  request.environment = {{test_report_variable, file}, {test_part_variable, std::nullopt}};
  Execution execution = execute(bench.device, request, bench.job.stop);
  return {std::move(execution), TestReport::read(is_present(file) ? read_file(file) : "")};
}

std::string test_named(const Bench& bench, RunRequest request, const std::string& wanted) {
  request.arguments = {"./test", "--gtest_filter=-*"};
  request.tool = evidence::Tool::none;
  const auto [listing, report] = execute_with_report(bench, request);
  if (report.tests.empty()) {
    throw EnvironmentError(fmt::format("the tests cannot be listed: their program {}",
                                       listing.process.describe_ending()));
  }
  std::vector<std::string> all;
  std::vector<std::string> matching;
  for (const TestResult& test : report.tests) {
    if (test.name == wanted || test.name.ends_with("." + wanted)) return test.name;
    all.push_back(test.name);
    if (contains(lower_case(test.name), lower_case(wanted))) matching.push_back(test.name);
  }
  if (matching.size() == 1) return matching[0];
  throw InputError(fmt::format("'{}' {}:\n  {}", wanted,
                               matching.empty() ? "is none of the tests" : "could mean any of",
                               fmt::join(matching.empty() ? all : matching, "\n  ")));
}

/// Why a run that found nothing says nothing; else empty.
std::string excuse_of(const Execution& execution) {
  using enum ProcessResult::Ending;
  const ProcessResult& process = execution.process;
  if (!execution.obstacle.empty()) return execution.obstacle;
  if (execution.run.backend == evidence::Backend::gpu ||
      (process.ending != timed_out && process.ending != over_memory)) {
    return "";
  }
  return fmt::format("on the simulator, the program {}. Try a smaller size, or a higher {}",
                     process.describe_ending(),
                     process.ending == timed_out ? "--timeout" : "--memory-limit");
}

/// A repro takes no account of a sample, so after one it cannot tell whether its result is right.
RunOutcome outcome_of_run(const Execution& execution, bool is_test) {
  using enum evidence::Verdict;
  const evidence::Run& run = execution.run;
  const bool has_tool = run.tool != evidence::Tool::none;
  if (!run.findings.empty() && execution.obstacle.empty()) {
    const std::uint64_t count =
        std::max<std::uint64_t>(run.reported_errors.value_or(0), run.findings.size());
    return {fail, fmt::format(
                      "{} reports {}.", name_of(run.tool),
                      counted(count, run.tool == evidence::Tool::racecheck ? "hazard" : "error"))};
  }
  if (const std::string excuse = excuse_of(execution); !excuse.empty()) {
    return {not_judged, fmt::format("Not judged: {}.", excuse)};
  }
  const std::string watched =
      has_tool ? fmt::format("{} reports nothing", name_of(run.tool)) : "No tool watched";
  const bool counts = is_test || run.partial.empty() || !run.notices.empty();
  if (!execution.process.succeeded() && counts) {
    return {fail, fmt::format("{}, {} the program {}.", watched, has_tool ? "but" : "and",
                              execution.process.describe_ending())};
  }
  if (!run.partial.empty()) {
    return {not_judged, watched + ", and only a part ran, so the run is not judged."};
  }
  if (!run.notices.empty()) return {fail, fmt::format("{}. {}", watched, run.notices[0])};
  if (!evidence::is_clean(run)) return {not_judged, "Not judged: the tool's log is incomplete."};
  return {pass, watched + ", and the program ran to its end."};
}

void refuse_rejected_argument(const Execution& execution, const Experiment& experiment) {
  const evidence::Run& run = execution.run;
  if (experiment.changes.empty() || run.exit_status != refused_argument_status) return;
  const std::vector<std::string_view> lines = split_lines(trim(run.program_output));
  if (run.findings.empty() && !lines.empty()) throw InputError(ellipsize(lines.back(), 500));
}

void add_remarks(const Case& exercise, const Experiment& experiment, const Device& device,
                 ExperimentResult& result) {
  if (device.backend == evidence::Backend::cpu && experiment.test.empty()) {
    Arguments smaller;
    for (const ReproParameter& parameter : repro_parameters(exercise)) {
      const auto changes_it = [&](const std::string& word) {
        return word.starts_with(parameter.name + "=");
      };
      if (parameter.simulated != parameter.reported &&
          std::ranges::none_of(experiment.changes, changes_it)) {
        smaller.push_back(fmt::format("{}={} in place of the reported {}", parameter.name,
                                      parameter.simulated, parameter.reported));
      }
    }
    if (!smaller.empty()) {
      result.remarks.push_back(
          fmt::format("The simulator takes {}.", fmt::join(smaller, ", and ")));
    }
  }
  if (device.backend == evidence::Backend::cpu && result.verdict() == evidence::Verdict::pass) {
    result.remarks.emplace_back(
        "The simulator runs threads in one order and keeps allocations apart, so a race or an "
        "overrun can give right results here and wrong ones on a GPU.");
  }
  const std::filesystem::path own_repro = experiment.file.parent_path() / "repro.cpp";
  if (experiment.test.empty() && experiment.file.filename() == broken_file_name &&
      std::filesystem::is_regular_file(own_repro) &&
      read_file(own_repro) != read_file(exercise.repro_file())) {
    result.remarks.emplace_back(
        "Your repro.cpp differs from the case's, which is the one that ran. `make` builds yours.");
  }
  if (result.commands[0].find_first_of("$`\"") != std::string::npos) {
    result.remarks.emplace_back(
        "nvcc hands its paths to a shell of its own, which acts on a $, a ` or a \" in them. Move "
        "these files to a folder with a plainer name before you run its command.");
  }
}

}  // namespace

evidence::Verdict ExperimentResult::verdict() const {
  for (const evidence::Verdict worst : {evidence::Verdict::fail, evidence::Verdict::not_judged}) {
    if (std::ranges::count(outcomes, worst, &RunOutcome::verdict) != 0) return worst;
  }
  return evidence::Verdict::pass;
}

ExperimentResult run_experiment(const Installation& installation, const JobOptions& job,
                                const Case& exercise, const Experiment& experiment) {
  const bool is_test = !experiment.test.empty();
  if (is_test && !experiment.changes.empty()) {
    throw InputError("a test has inputs of its own, so it takes no name=value");
  }
  check_repro_arguments(exercise, experiment.changes);
  const Source kernel = kernel_to_run(exercise, experiment.file);
  const Bench bench = Bench(installation, job).for_case(exercise);
  const bool on_gpu = bench.device.backend == evidence::Backend::gpu;
  Case built = exercise;
  if (experiment.debug) built.build.nvcc_flags.emplace_back("-G");
  const std::unique_ptr<Build> build =
      is_test ? bench.build_test(built, kernel) : bench.build_repro(built, kernel);

  RunRequest request{
      .folder = build->folder(),
      .print_limit = experiment_print_limit,
      .timeout = job.timeout.value_or(2 * exercise.check.timeout),
      .output_limit = most_experiment_output,
      .memory_mib = on_gpu ? job.memory_mib : job.memory_mib.value_or(exercise.check.memory_mib),
      .roots = build->roots(),
      .harness = harness_name,
      .headway = job.headway,
      .left_out = build->left_out()};
  if (is_test) {
    request.arguments = {"./test", "--gtest_filter=" + test_named(bench, request, experiment.test)};
  } else {
    request.arguments = {"./repro"};
    append(request.arguments, repro_arguments(exercise, bench.device.backend, experiment.changes));
    request.sample_budget = experiment_sample_budget;
    if (exercise.repro.only_block) request.sampled_block = exercise.repro.only_block->block;
  }

  ExperimentResult result{.pack = {.name = "Your run",
                                   .sources = kernel.files(),
                                   .own_files = kernel.file_names(),
                                   .harness = harness_name}};
  result.commands.push_back(
      nvcc_command(exercise,
                   {.kernel = experiment.file.empty() ? exercise.broken_file() : experiment.file,
                    .harness = installation.shipped_cases / harness_name,
                    .architecture_flags = on_gpu ? build->target().flags() : Arguments{},
                    .debug = experiment.debug,
                    .is_test = is_test},
                   bench.toolchain));
  for (const evidence::Tool tool : experiment.tools) {
    job.report(describe_run(tool));
    request.tool = tool;
    request.sanitizer_flags = sanitizer_flags_for(exercise, tool);
    auto [execution, report] = execute_with_report(bench, request);
    refuse_rejected_argument(execution, experiment);
    evidence::Run& run = execution.run;
    for (const std::string& sample : report.samples) {
      evidence::mark_partial(run, "Sampled: " + sample);
    }
    if (!report.unjudged.empty()) evidence::mark_partial(run, report.unjudged);
    result.outcomes.push_back(outcome_of_run(execution, is_test));
    if (!on_gpu) append(result.remarks, run.notices);
    evidence::note_failed_program(run);
    run.provenance.toolkit = bench.toolchain.version;
    run.provenance.target = build->target().name();
    result.pack.runs.push_back(std::move(run));
    result.commands.push_back(tool_command(exercise, tool, request.arguments));
  }
  if (!bench.why_simulated.empty()) result.remarks.push_back(bench.why_simulated);
  add_remarks(exercise, experiment, bench.device, result);
  evidence::gather_sources(result.pack, exercise.folder);
  evidence::record_source_hashes(result.pack);
  return result;
}

}  // namespace casebook::workshop
