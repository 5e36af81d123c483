#include "workshop/judge/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/test_runs.hpp"
#include "workshop/run/obstacle.hpp"

namespace casebook::workshop {
namespace {

/// Errors that point nowhere may be this machine's fault. They are, if broken.cu has them too.
CheckResult rule_on_compile_error(const Bench& bench, const Case& exercise, const Source& kernel,
                                  const CompileError& failure) {
  const std::vector<Diagnostic>& errors = failure.errors();
  const std::vector<std::string> own_files = kernel.file_names();
  const auto own = std::ranges::find_first_of(errors, own_files, {}, &Diagnostic::file);
  const std::string& blamed = own == errors.end() ? kernel.name : own->file;
  Ruling ruling{.reason = fmt::format("{} does not compile.", blamed),
                .next_step = "Fix the first error: the later ones often follow from it.",
                .line = own == errors.end() ? 0 : own->line,
                .source = blamed};
  if (const int needed = errors[0].needed_architecture) {
    const int built_for = bench.target_of(exercise).architecture;
    ruling.reason =
        fmt::format("{} uses something that needs sm_{}, and the case is built for sm_{}.", blamed,
                    needed, built_for);
    ruling.next_step =
        fmt::format("Write it with what sm_{} has: the case's fix needs no more.", built_for);
  } else if (own == errors.end()) {
    try {
      bench.build_test(exercise, shipped_kernel(exercise));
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

/// On the simulator, since a GPU may be older than that.
CheckResult check_as_built_for(int architecture, const Bench& bench, Case exercise,
                               const Source& kernel) {
  JobOptions job = bench.job;
  job.backend = evidence::Backend::cpu;
  job.report(fmt::format("building for sm_{} too", architecture));
  take_architectures(exercise.build.nvcc_flags);
  exercise.build.nvcc_flags.push_back(fmt::format("-arch=compute_{}", architecture));
  try {
    return check_source(Bench(bench.installation, job), exercise, kernel).front();
  } catch (const EnvironmentError& error) {
    return unrun_result(kernel, job.backend, cannot_judge(error.what()));
  }
}

/// A pass stands unless the code that `__CUDA_ARCH__` kept out of its build is shown to be wrong.
void judge_guarded_code(const Bench& bench, const Case& exercise, const Source& kernel,
                        const Build& build, CheckResult& result) {
  for (const ArchitectureGap& gap : build.gaps()) {
    if (result.verdict != Verdict::pass || !gap.guarded_for) continue;
    const int architecture = *gap.guarded_for;
    CheckResult other = check_as_built_for(architecture, bench, exercise, kernel);
    if (other.verdict == Verdict::fail) {
      result = std::move(other);
      result.reason +=
          fmt::format(" It shows only in a build for sm_{}. {}", architecture, gap.sentence);
    } else if (other.verdict == Verdict::pass) {
      result.remarks.push_back(fmt::format("{} A build for sm_{} passes too, on the simulator.",
                                           gap.sentence, architecture));
    } else {
      result.remarks.push_back(fmt::format(
          "{} It is not tested, and the pass says nothing of it. {}", gap.sentence, other.reason));
    }
  }
}

/// A GPU that is short of memory may be busy, or the fix may ask for an absurd size. The simulator
/// has 80 GiB to itself, so a failure there is the fix's own.
void judge_lack_of_gpu_memory(const Bench& bench, const Case& exercise, const Source& kernel,
                              CheckResult& result) {
  const auto is_out_of_memory = [](const CheckResult& checked) {
    return std::ranges::any_of(checked.attempt.runs, failed_to_allocate);
  };
  if (result.verdict == Verdict::fail || result.backend != evidence::Backend::gpu ||
      !is_out_of_memory(result)) {
    return;
  }
  CheckResult simulated = check_source(bench.on_simulator(), exercise, kernel).front();
  if (simulated.verdict == Verdict::fail && is_out_of_memory(simulated)) {
    result = std::move(simulated);
  }
}

}  // namespace

std::vector<CheckResult> check_source(const Bench& given, const Case& exercise,
                                      const Source& kernel, int repeats) {
  try {
    const Bench bench = given.for_case(exercise);
    std::unique_ptr<Build> build;
    try {
      build = bench.build_test(exercise, kernel);
    } catch (const CompileError& failure) {
      return {rule_on_compile_error(bench, exercise, kernel, failure)};
    }
    std::vector<CheckResult> results = run_tests(bench, exercise, kernel, *build, repeats);
    for (CheckResult& result : results) {
      judge_lack_of_gpu_memory(bench, exercise, kernel, result);
      judge_guarded_code(bench, exercise, kernel, *build, result);
      if (!bench.why_simulated.empty()) result.remarks.push_back(bench.why_simulated);
      if (exercise.is_exam && result.verdict == Verdict::pass) {
        result.next_step = "Keep the file as it is, and take the next case.";
      }
    }
    return results;
  } catch (const EnvironmentError& error) {
    return {unrun_result(kernel, given.device.backend, cannot_judge(error.what()))};
  } catch (const std::filesystem::filesystem_error& error) {
    return {unrun_result(kernel, given.device.backend, cannot_judge(error.what()))};
  }
}

CheckResult check(const Installation& installation, const Case& exercise,
                  const std::filesystem::path& file, const JobOptions& options) {
  const Source kernel = users_kernel(exercise, file);
  try {
    return check_source(Bench(installation, options), exercise, kernel).front();
  } catch (const EnvironmentError& error) {
    return unrun_result(kernel, options.backend, cannot_judge(error.what()));
  }
}

}  // namespace casebook::workshop
