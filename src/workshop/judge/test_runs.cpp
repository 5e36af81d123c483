#include "workshop/judge/test_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "evidence/pack/sources.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/run/obstacle.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using evidence::Backend;
using evidence::Schedule;
using evidence::Tool;

constexpr std::uint64_t most_test_output = 16 << 20;
constexpr int check_print_limit = 32;

/// The runner takes a test whose name starts with `Large` for large, and the others for cheap.
enum class TestPart : std::uint8_t { cheap, large };

struct Stage {
  Tool tool = Tool::simulator;
  TestPart part = TestPart::cheap;
  Schedule schedule = Schedule::lockstep;
};

struct StageResult {
  Execution execution;
  TestReport report;
};

std::vector<Stage> cheap_stages(const Device& device, CheckSettings settings) {
  if (device.backend == Backend::cpu) return {{}, {.schedule = Schedule::hostile}};
  // Only memcheck sees a leak or an overrun, and no case allows either.
  if (std::count(settings.tools.begin(), settings.tools.end(), Tool::memcheck) == 0) {
    settings.tools.push_back(Tool::memcheck);
  }
  std::vector<Stage> stages;
  for (const Tool tool : tools_on(device, settings.tools, settings.plain_run)) {
    stages.push_back({tool});
  }
  return stages;
}

/// Without the variables that would filter the tests, or hide a missing wait between streams.
EnvironmentChanges test_environment(const std::filesystem::path& report, TestPart part) {
  EnvironmentChanges changes = {{test_report_variable, report},
                                {test_part_variable, part == TestPart::cheap ? "cheap" : "large"}};
  for (const std::string& entry : environment_entries()) {
    for (const char* prefix : {"GTEST_", "TESTBRIDGE_", "TEST_", "XML_OUTPUT_FILE=",
                               "CUDA_LAUNCH_BLOCKING=", "CUDA_DEVICE_MAX_CONNECTIONS="}) {
      if (entry.starts_with(prefix)) changes[entry.substr(0, entry.find('='))] = std::nullopt;
    }
  }
  return changes;
}

/// Code that `__CUDA_ARCH__` guards is no gap in a check, since it gets a build of its own.
std::vector<std::string> too_new_for(const Build& build) {
  std::vector<std::string> sentences;
  for (const ArchitectureGap& gap : build.gaps()) {
    if (!gap.guarded_for) sentences.push_back(gap.sentence);
  }
  return sentences;
}

StageResult run_stage(const Bench& bench, const Case& exercise, const Build& build, Stage stage) {
  bench.job.report(stage.part == TestPart::large         ? "running the large inputs"
                   : stage.schedule == Schedule::hostile ? "running in a hostile order"
                                                         : describe_run(stage.tool));
  const TemporaryFolder scratch;
  const std::filesystem::path file = std::filesystem::absolute(scratch.path() / "report");
  Execution execution =
      execute(bench.device,
              {.arguments = {"./test"},
               .folder = build.folder(),
               .tool = stage.tool,
               .sanitizer_flags = exercise.check.sanitizer_flags,
               .leak_check = true,
               .print_limit = check_print_limit,
               .schedule = stage.schedule,
               .environment = test_environment(file, stage.part),
               .timeout = bench.job.timeout.value_or(exercise.check.timeout),
               .output_limit = most_test_output,
               .memory_mib = bench.job.memory_mib.value_or(exercise.check.memory_mib),
               .roots = build.roots(),
               .harness = harness_name,
               .headway = bench.job.headway,
               .left_out = too_new_for(build)},
              bench.job.stop);
  execution.run.provenance.toolkit = bench.toolchain.version;
  execution.run.provenance.target = build.target().name();
  TestReport report = TestReport::read(is_present(file) ? read_file(file) : "");
  if (stage.tool == Tool::simulator) report.add_remarks(execution.run.remarks);
  return {std::move(execution), std::move(report)};
}

/// A reported input may need more memory than a small GPU has, and the simulator's costs nothing.
StageResult run_large_tests(const Bench& bench, const Case& exercise, const Source& kernel,
                            const Build& build) {
  if (bench.device.backend == Backend::cpu) {
    return run_stage(bench, exercise, build, {Tool::simulator, TestPart::large});
  }
  const Tool tool = exercise.check.large_runs_plain ? Tool::none : Tool::memcheck;
  StageResult on_gpu = run_stage(bench, exercise, build, {tool, TestPart::large});
  if (!ran_out_of_gpu_memory(on_gpu.execution.run)) return on_gpu;
  JobOptions job = bench.job;
  job.backend = Backend::cpu;
  const Bench simulator(bench.installation, job);
  StageResult result =
      run_large_tests(simulator, exercise, kernel, *simulator.build_test(exercise, kernel));
  result.report.remarks.emplace_back(
      "The GPU has too little free memory for the large inputs, so the simulator ran them.");
  return result;
}

void record(const Ruling& ruling, CheckResult& result) {
  result.verdict = ruling.verdict;
  result.reason = ruling.reason;
  result.next_step = ruling.next_step;
  result.line = ruling.line;
  result.source = ruling.source;
}

/// Returns the report of the run that decided.
TestReport judge_cheap_tests(const Bench& bench, const Case& exercise, const Build& build,
                             CheckResult& result) {
  TestReport decisive;
  for (const Stage stage : cheap_stages(bench.device, exercise.check)) {
    auto [execution, report] = run_stage(bench, exercise, build, stage);
    const Ruling ruling = rule_on(execution, report, result.attempt);
    const bool has_finding = !execution.run.findings.empty();
    const bool ended_early = !report.finished;
    if (result.verdict == Verdict::pass || (has_finding && ruling.verdict == Verdict::fail)) {
      record(ruling, result);
      // Which thread takes a lock first, and so what is remarked on, depends on the schedule.
      report.add_remarks(decisive.remarks);
      decisive = std::move(report);
    }
    // Of the simulator's two runs, the pages show the one that failed.
    const bool is_second_run = stage.schedule == Schedule::hostile;
    if (is_second_run && ruling.verdict == Verdict::pass) break;
    if (is_second_run) result.attempt.runs.clear();
    result.attempt.runs.push_back(std::move(execution.run));
    // After wrong values alone, another of a GPU's tools may still name their cause.
    const bool could_learn_more = stage.tool != Tool::simulator && !has_finding && !ended_early &&
                                  ruling.verdict == Verdict::fail;
    if (ruling.verdict != Verdict::pass && !could_learn_more) break;
  }
  return decisive;
}

void take_tests(TestReport report, CheckResult& result) {
  result.tests = std::move(report.tests);
  for (std::string& name : report.left_for_later) result.tests.push_back({std::move(name)});
  result.samples = std::move(report.samples);
  if (result.verdict == Verdict::pass) result.remarks = std::move(report.remarks);
}

bool never_ends(const StageResult& stage) {
  using Ending = ProcessResult::Ending;
  const Ending ending = stage.execution.process.ending;
  const std::vector<evidence::Finding>& findings = stage.execution.run.findings;
  // After many other findings the log has no room for it, but the test still gets this error.
  const auto was_ended = [](const TestResult& test) {
    return contains(test.message, "cudaErrorLaunchTimeout");
  };
  return ending == Ending::timed_out || ending == Ending::flooded ||
         std::ranges::count(findings, evidence::Kind::deadlock, &evidence::Finding::kind) != 0 ||
         std::ranges::any_of(stage.report.tests, was_ended);
}

/// Tries on the simulator what is about to go to a GPU, where a kernel that never ends holds
/// everyone up, and may take the device with it. Any other failure is left for the GPU to judge.
class HangScreen {
 public:
  HangScreen(const Bench& bench, const Case& exercise, const Source& kernel)
      : exercise_(exercise), kernel_(kernel) {
    if (bench.device.backend != Backend::gpu) return;
    try {
      simulator_ = std::make_unique<Bench>(bench.on_simulator());
      build_ = simulator_->build_test(exercise, kernel);
    } catch (const EnvironmentError& error) {
      note_absence(error);
    } catch (const CompileError& error) {
      note_absence(error);
    }
  }

  /// The simulator's verdict, if those tests do not end there. Each part is tried once.
  const std::optional<CheckResult>& hang_in(TestPart part) {
    const auto [known, is_new] = hangs_.try_emplace(part);
    if (is_new && build_) known->second = look_for_hang(part);
    return known->second;
  }

  /// Why nothing could be tried, as a sentence; else empty.
  const std::string& absence() const { return absence_; }

 private:
  void note_absence(const std::exception& error) {
    absence_ = fmt::format("It went to the GPU untried for deadlocks: {}.", error.what());
  }

  std::optional<CheckResult> look_for_hang(TestPart part) const {
    const std::vector<Stage> stages = part == TestPart::cheap
                                          ? cheap_stages(simulator_->device, exercise_.check)
                                          : std::vector{Stage{.part = part}};
    CheckResult result;
    for (const Stage stage : stages) {
      StageResult tried = run_stage(*simulator_, exercise_, *build_, stage);
      const bool hangs = never_ends(tried);
      // The first failure stands, as in a check on the simulator.
      if (result.verdict != Verdict::fail) {
        result = unrun_result(kernel_, Backend::cpu, {});
        record(rule_on(tried.execution, tried.report, result.attempt), result);
        result.attempt.runs.push_back(std::move(tried.execution.run));
        take_tests(std::move(tried.report), result);
      }
      if (!hangs) continue;
      result.remarks.emplace_back(
          "It does not end on the simulator, so it was not sent to the GPU.");
      result.was_kept_off_gpu = true;
      return result;
    }
    return std::nullopt;
  }

  const Case& exercise_;
  const Source& kernel_;
  std::unique_ptr<Bench> simulator_;
  std::unique_ptr<Build> build_;
  std::map<TestPart, std::optional<CheckResult>> hangs_;
  std::string absence_;
};

CheckResult run_tests_once(const Bench& bench, const Case& exercise, const Source& kernel,
                           const Build& build, HangScreen& screen) {
  if (const auto& hang = screen.hang_in(TestPart::cheap)) return *hang;
  CheckResult result = unrun_result(kernel, bench.device.backend, {.verdict = Verdict::pass});
  TestReport report = judge_cheap_tests(bench, exercise, build, result);
  if (result.verdict == Verdict::pass && !report.left_for_later.empty()) {
    if (const auto& hang = screen.hang_in(TestPart::large)) return *hang;
    StageResult large = run_large_tests(bench, exercise, kernel, build);
    report.continue_with(std::move(large.report));
    record(rule_on(large.execution, report, result.attempt), result);
    if (result.verdict != Verdict::pass) result.attempt.runs.clear();
    result.attempt.runs.push_back(std::move(large.execution.run));
  }
  take_tests(std::move(report), result);
  return result;
}

}  // namespace

CheckResult unrun_result(const Source& kernel, std::optional<Backend> backend,
                         const Ruling& ruling) {
  CheckResult result{.backend = backend,
                     .attempt = {.name = "Your attempt",
                                 .sources = kernel.files(),
                                 .own_files = kernel.file_names(),
                                 .harness = harness_name}};
  record(ruling, result);
  return result;
}

std::vector<CheckResult> run_tests(const Bench& bench, const Case& exercise, const Source& kernel,
                                   const Build& build, int repeats) {
  HangScreen screen(bench, exercise, kernel);
  std::vector<CheckResult> results(repeats);
  for (CheckResult& result : results) {
    result = run_tests_once(bench, exercise, kernel, build, screen);
    if (!screen.absence().empty()) result.remarks.push_back(screen.absence());
    evidence::gather_sources(result.attempt, exercise.folder);
  }
  return results;
}

}  // namespace casebook::workshop
