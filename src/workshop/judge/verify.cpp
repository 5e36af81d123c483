#include "workshop/judge/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/frame_judge.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/skeleton.hpp"
#include "workshop/course/solution.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/judge/known_failures.hpp"
#include "workshop/judge/prove_evidence.hpp"

namespace casebook::workshop {
namespace {

/// The lines of that file that a finding blames: two for a race.
std::vector<int> blamed_lines(const evidence::Finding& finding, const evidence::FrameJudge& judge,
                              const std::string& file) {
  std::vector<int> lines;
  const auto add = [&](const evidence::Frame* frame) {
    if (frame != nullptr && frame->file == file) lines.push_back(frame->line);
  };
  add(judge.user_frame(finding));
  for (const evidence::RelatedPlace& place : finding.site->related) {
    if (place.role != evidence::RelatedPlace::Role::other_access) continue;
    add(judge.user_frame(place.frames));
  }
  return lines;
}

/// Empty if broken.cu failed in the way expected.
std::string unmet_expectation(const Expectation& expected, const CheckResult& result) {
  const std::vector<evidence::Finding>& findings = result.findings();
  if (!expected.kind) {
    const bool failed = std::any_of(result.tests.begin(), result.tests.end(), [](const auto& test) {
      return test.status == TestResult::Status::failed;
    });
    return failed && findings.empty() ? "" : "expected a failed test and no finding";
  }
  if (!findings.empty() && findings[0].kind == *expected.kind) {
    const std::vector<int> lines =
        blamed_lines(findings[0], evidence::frame_judge(result.attempt), expected.file);
    if (!expected.line || std::count(lines.begin(), lines.end(), *expected.line) != 0) return "";
  }
  const std::string place = expected.file == broken_file_name ? "line " : expected.file + ":";
  return fmt::format("expected {}{}, found {}", name_of(*expected.kind),
                     expected.line ? fmt::format(" at {}{}", place, *expected.line) : "",
                     findings.empty() ? "none" : name_of(findings[0].kind));
}

Source source_of(const Case& exercise, const std::string& variant) {
  if (variant == "fixed") return fixed_kernel(exercise);
  if (variant == "broken") return shipped_kernel(exercise);
  return patched_kernel(exercise, read_file(exercise.solution_folder / (variant + ".patch")));
}

bool is_wrong_by_rules_alone(const Case& exercise, const std::string& variant) {
  const std::vector<std::string>& names = exercise.wrong_by_rules_alone;
  return std::any_of(names.begin(), names.end(),
                     [&](const auto& name) { return variant == "wrong/" + name; });
}

void prove_variant(const Bench& bench, const Case& exercise, int repeats, Claim& claim) {
  const bool must_pass = claim.name == "fixed" || claim.name.starts_with("right/");
  const bool on_gpu = bench.for_case(exercise).device.backend == evidence::Backend::gpu;
  if (on_gpu && is_wrong_by_rules_alone(exercise, claim.name)) {
    claim.detail = "not run: it is wrong by the rules alone, which only the simulator enforces";
    return;
  }
  for (const auto& [patch, major] : exercise.wrong_from_cuda) {
    if (claim.name != "wrong/" + patch || std::stoi(bench.toolchain.version) >= major) continue;
    claim.detail = fmt::format("not run: it is wrong only from CUDA {} on", major);
    return;
  }
  if (claim.name == "broken") prove_causes(exercise);
  int run = 0;
  for (const CheckResult& result :
       check_source(bench, exercise, source_of(exercise, claim.name), repeats)) {
    ++run;
    claim.verdict = result.verdict;
    claim.detail = result.first_problem();
    if (result.was_kept_off_gpu) claim.detail = "not sent to the GPU: " + claim.detail;
    if (result.verdict == Verdict::not_judged) {
      claim.outcome = Verdict::not_judged;
      return;
    }
    std::string problem;
    if (!result.compiler_errors.empty()) {
      problem = "does not compile";
    } else if (must_pass != (result.verdict == Verdict::pass)) {
      problem = must_pass ? "should pass" : "should fail";
    } else if (claim.name == "broken" && !on_gpu) {
      problem = unmet_expectation(exercise.on_cpu, result);
    } else if (claim.name == "broken" && exercise.on_gpu && !result.was_kept_off_gpu) {
      problem = unmet_expectation(*exercise.on_gpu, result);
    }
    claim.signature = problem.empty() ? failure_signature(result) : "";
    if (problem.empty()) continue;
    claim.outcome = Verdict::fail;
    claim.detail = fmt::format("{}{}: {}", problem,
                               repeats > 1 ? fmt::format(" (run {})", run) : "", claim.detail);
    return;
  }
}

void prove_known_failure(const Bench& bench, const Case& exercise, Claim& claim) {
  if (claim.signature.empty() || bench.device.backend != evidence::Backend::cpu) return;
  KnownFailures known = KnownFailures::read(exercise);
  if (known.toolkit != bench.toolchain.version) return;
  if (known.signatures[claim.name] == claim.signature) return;
  throw InputError(
      fmt::format("failures.toml does not have how it fails now: run `casebook verify {} --on cpu "
                  "--record`. {}",
                  exercise.short_name(), claim.signature));
}

std::vector<Claim> claims_of(const Case& exercise, const std::vector<std::string>& only) {
  std::vector<Claim> claims = {{"broken"}, {"fixed"}};
  for (const std::string folder : {"right", "wrong"}) {
    for (const std::filesystem::path& patch : patch_files(exercise, folder)) {
      claims.push_back({folder + "/" + patch.stem().string()});
    }
  }
  claims.push_back({"evidence"});
  std::erase_if(claims, [&](const Claim& claim) { return !is_chosen(claim.name, only); });
  return claims;
}

void record_failures(const Bench& bench, const Case& exercise, const std::vector<Claim>& proved) {
  // What was not run this time stays, if its patch is still there and the same nvcc built it.
  KnownFailures earlier = KnownFailures::read(exercise);
  if (earlier.toolkit != bench.toolchain.version) earlier = {};
  for (const Claim& claim : proved) earlier.signatures[claim.name] = claim.signature;
  KnownFailures known{bench.toolchain.version};
  for (const Claim& claim : claims_of(exercise, {})) {
    const std::string& signature = earlier.signatures[claim.name];
    if (!signature.empty()) known.signatures[claim.name] = signature;
  }
  if (!known.signatures.empty()) known.write(exercise);
}

}  // namespace

bool is_chosen(const std::string& name, const std::vector<std::string>& only) {
  const auto is_in_name = [&](const std::string& part) { return contains(name, part); };
  return only.empty() || std::any_of(only.begin(), only.end(), is_in_name);
}

std::vector<CaseVerification> verify(const Bench& bench, const std::vector<const Case*>& cases,
                                     const VerifyOptions& options) {
  if (options.record && bench.device.backend != evidence::Backend::cpu) {
    throw InputError("--record notes failures on the simulator: add --on cpu");
  }
  std::vector<CaseVerification> results;
  results.reserve(cases.size());
  std::size_t longest = 0;
  for (const Case* exercise : cases) {
    results.push_back(
        {exercise->name, claims_of(*exercise, options.only),
         skeleton_leftovers(bench.installation.shipped_cases / "template", *exercise)});
    longest = std::max(longest, results.back().claims.size());
  }
  // Across the cases first, so that jobs do not all wait for one case's test to compile.
  std::vector<std::pair<const Case*, Claim*>> tasks;
  for (std::size_t row = 0; row < longest; ++row) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (row < results[i].claims.size()) tasks.emplace_back(cases[i], &results[i].claims[row]);
    }
  }
  if (tasks.empty()) throw InputError("there is nothing to verify");

  const auto prove = [&](std::size_t index) {
    const auto [exercise, claim] = tasks[index];
    try {
      if (claim->name == "evidence") {
        claim->detail = prove_evidence(bench, *exercise);
      } else {
        prove_variant(bench, *exercise, options.repeats, *claim);
        if (!options.record) prove_known_failure(bench, *exercise, *claim);
      }
    } catch (const InputError& error) {
      claim->outcome = Verdict::fail;
      claim->detail = error.what();
    } catch (const EnvironmentError& error) {
      claim->outcome = Verdict::not_judged;
      claim->detail = error.what();
    }
  };
  for_each_in_parallel(tasks.size(), options.parallel, prove);
  for (std::size_t i = 0; options.record && i < cases.size(); ++i) {
    record_failures(bench, *cases[i], results[i].claims);
  }
  return results;
}

}  // namespace casebook::workshop
