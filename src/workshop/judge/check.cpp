#include "workshop/judge/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pack/sources.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/judge/ruling.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr std::uint64_t most_test_output = 16 << 20;
constexpr int check_print_limit = 32;

void record(const Ruling& ruling, CheckResult& result) {
  result.verdict = ruling.verdict;
  result.reason = ruling.reason;
  result.next_step = ruling.next_step;
  result.line = ruling.line;
}

CheckResult unrun_result(const Source& kernel, std::optional<evidence::Backend> backend,
                         const Ruling& ruling) {
  CheckResult result{.backend = backend,
                     .attempt = {.name = "Your attempt",
                                 .sources = {{kernel.name, kernel.text}},
                                 .own_files = {kernel.name},
                                 .harness = harness_name}};
  record(ruling, result);
  return result;
}

/// Without the variables that would filter the tests, or hide a missing wait between streams.
EnvironmentChanges test_environment(const std::filesystem::path& report) {
  EnvironmentChanges changes = {{test_report_variable, report}};
  for (const std::string& entry : environment_entries()) {
    for (const char* prefix : {"GTEST_", "TESTBRIDGE_", "TEST_", "XML_OUTPUT_FILE=",
                               "CUDA_LAUNCH_BLOCKING=", "CUDA_DEVICE_MAX_CONNECTIONS="}) {
      if (entry.starts_with(prefix)) changes[entry.substr(0, entry.find('='))] = std::nullopt;
    }
  }
  return changes;
}

CheckResult run_tests(const Bench& bench, const Case& exercise, const Source& kernel,
                      const Build& build) {
  CheckResult result = unrun_result(kernel, bench.device.backend, {.verdict = Verdict::pass});
  const CheckSettings& settings = exercise.check;
  for (const evidence::Tool tool : tools_on(bench.device, settings.tools, settings.plain_run)) {
    bench.job.report(describe_run(tool));
    const TemporaryFolder scratch;
    const std::filesystem::path file = std::filesystem::absolute(scratch.path() / "report");
    Execution execution = execute(bench.device,
                                  {.arguments = {"./test"},
                                   .folder = build.folder(),
                                   .tool = tool,
                                   .sanitizer_flags = settings.sanitizer_flags,
                                   .leak_check = true,
                                   .print_limit = check_print_limit,
                                   .environment = test_environment(file),
                                   .timeout = bench.job.timeout.value_or(settings.timeout),
                                   .output_limit = most_test_output,
                                   .roots = build.roots(),
                                   .harness = harness_name},
                                  bench.job.stop);
    TestReport report = TestReport::read(is_present(file) ? read_file(file) : "");
    const Ruling ruling = rule_on(execution, report, result.attempt);
    // After wrong values alone, a later tool may still name their cause.
    const bool has_finding = !execution.run.findings.empty();
    if (result.verdict == Verdict::pass || (has_finding && ruling.verdict == Verdict::fail)) {
      record(ruling, result);
      result.tests = std::move(report.tests);
    }
    execution.run.provenance.toolkit = bench.toolchain.version;
    result.attempt.runs.push_back(std::move(execution.run));
    if (has_finding || !report.finished || ruling.verdict == Verdict::not_judged) break;
  }
  evidence::gather_sources(result.attempt, exercise.folder);
  return result;
}

/// Errors that point nowhere may be this machine's fault. They are, if the fix has them too.
CheckResult rule_on_compile_error(const Bench& bench, const Case& exercise, const Source& kernel,
                                  const CompileError& failure) {
  const std::vector<Diagnostic>& errors = failure.errors();
  const auto own = std::find_if(errors.begin(), errors.end(),
                                [&](const Diagnostic& error) { return error.file == kernel.name; });
  Ruling ruling{.reason = fmt::format("{} does not compile.", kernel.name),
                .next_step = "Fix the first error: the later ones often follow from it.",
                .line = own == errors.end() ? 0 : own->line};
  if (own == errors.end()) {
    try {
      bench.build_test(exercise, Source::shipped(exercise.fixed_file()));
    } catch (const CompileError& error) {
      throw EnvironmentError(
          contains(error.what(), "gtest")
              ? "GoogleTest was not found: install libgtest-dev, or conda-forge's gtest"
              : fmt::format("the case's own files do not build here: {}", error.what()));
    }
    if (errors[0].file.empty()) {
      ruling.reason = trim(kernel.text).empty()
                          ? fmt::format("{} is empty.", kernel.name)
                          : fmt::format("{} does not build with the test.", kernel.name);
      ruling.next_step =
          "Define what kernel.hpp declares, with just those signatures, and no main.";
    }
  }
  CheckResult result = unrun_result(kernel, bench.device.backend, ruling);
  result.compiler_errors = errors;
  return result;
}

}  // namespace

std::vector<CheckResult> check_source(const Bench& bench, const Case& exercise,
                                      const Source& kernel, int repeats) {
  try {
    std::unique_ptr<Build> build;
    try {
      build = bench.build_test(exercise, kernel);
    } catch (const CompileError& failure) {
      return {rule_on_compile_error(bench, exercise, kernel, failure)};
    }
    std::vector<CheckResult> results(repeats);
    for (CheckResult& result : results) result = run_tests(bench, exercise, kernel, *build);
    return results;
  } catch (const EnvironmentError& error) {
    return {unrun_result(kernel, bench.device.backend, cannot_judge(error.what()))};
  } catch (const std::filesystem::filesystem_error& error) {
    return {unrun_result(kernel, bench.device.backend, cannot_judge(error.what()))};
  }
}

CheckResult check(const Installation& installation, const Case& exercise,
                  const std::filesystem::path& file, const JobOptions& options) {
  const Source kernel = Source::of_user(file);
  try {
    return check_source(Bench(installation, options), exercise, kernel).front();
  } catch (const EnvironmentError& error) {
    return unrun_result(kernel, options.backend, cannot_judge(error.what()));
  }
}

}  // namespace casebook::workshop
