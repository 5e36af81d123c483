#include "workshop/judge/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/frame_judge.hpp"
#include "evidence/pack/sources.hpp"
#include "support/error.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"
#include "workshop/course/solution.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// The lines of broken.cu that a finding blames: two for a race.
std::vector<int> blamed_lines(const evidence::Finding& finding, const evidence::FrameJudge& judge) {
  std::vector<int> lines;
  const auto add = [&](const evidence::Frame* frame) {
    if (frame != nullptr && frame->file == broken_file_name) lines.push_back(frame->line);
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
    const std::vector<int> lines = blamed_lines(findings[0], evidence::frame_judge(result.attempt));
    if (!expected.line || std::count(lines.begin(), lines.end(), *expected.line) != 0) return "";
  }
  return fmt::format("expected {}{}, found {}", name_of(*expected.kind),
                     expected.line ? fmt::format(" at line {}", *expected.line) : "",
                     findings.empty() ? "none" : name_of(findings[0].kind));
}

Source source_of(const Case& exercise, const std::string& variant) {
  if (variant == "fixed") return Source::shipped(exercise.fixed_file());
  Source source = Source::shipped(exercise.broken_file());
  if (variant == "broken") return source;
  const std::string patch = read_file(exercise.solution_folder / (variant + ".patch"));
  source.text = apply_patch(read_patch(patch), source.text, source.name);
  return source;
}

void prove_variant(const Bench& bench, const Case& exercise, int repeats, Claim& claim) {
  const bool must_pass = claim.name == "fixed" || claim.name.starts_with("right/");
  const bool on_gpu = bench.device.backend == evidence::Backend::gpu;
  int run = 0;
  for (const CheckResult& result :
       check_source(bench, exercise, source_of(exercise, claim.name), repeats)) {
    ++run;
    claim.verdict = result.verdict;
    claim.detail = result.first_problem();
    if (result.verdict == Verdict::not_judged) {
      claim.outcome = Verdict::not_judged;
      return;
    }
    std::string problem;
    if (!result.compiler_errors.empty()) {
      problem = "does not compile";
    } else if (must_pass != (result.verdict == Verdict::pass)) {
      problem = must_pass ? "should pass" : "should fail";
    } else if (claim.name == "broken") {
      problem = unmet_expectation(on_gpu ? exercise.on_gpu : exercise.on_cpu, result);
    }
    if (problem.empty()) continue;
    claim.outcome = Verdict::fail;
    claim.detail = fmt::format("{}{}: {}", problem,
                               repeats > 1 ? fmt::format(" (run {})", run) : "", claim.detail);
    return;
  }
}

/// Throws InputError with what is wrong.
std::string prove_evidence(const Case& exercise) {
  const std::string remedy = fmt::format("run `casebook capture {}`", exercise.short_name());
  if (!is_present(exercise.pack_folder() / "pack.json")) throw InputError("no pack: " + remedy);
  const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
  if (const auto stale = evidence::stale_sources(pack, exercise.folder); !stale.empty()) {
    throw InputError(fmt::format("{} changed since the capture: {} on each back end",
                                 fmt::join(stale, ", "), remedy));
  }
  const evidence::TraceStep* step = evidence::origin_step(pack);
  const auto word = [](std::optional<evidence::OriginKind> kind) {
    return kind ? name_of(*kind) : "none";
  };
  const std::optional<evidence::OriginKind> origin = step ? step->mark : std::nullopt;
  if (exercise.on_cpu.origin && origin != exercise.on_cpu.origin) {
    throw InputError(fmt::format("the trace's origin is {}, not {}", word(origin),
                                 word(exercise.on_cpu.origin)));
  }
  std::vector<std::string_view> tools;
  tools.reserve(pack.runs.size());
  for (const evidence::Run& run : pack.runs) {
    if (!run.provenance.source_hashes.contains(broken_file_name)) {
      throw InputError("a run has no hash of broken.cu: " + remedy);
    }
    tools.push_back(run.tool == evidence::Tool::none ? "plain run" : name_of(run.tool));
  }
  const bool from_gpu = evidence::primary_run(pack).backend == evidence::Backend::gpu;
  return fmt::format("current: {}{}{}", fmt::join(tools, ", "), from_gpu ? "" : "; no GPU run yet",
                     origin ? fmt::format("; origin {}", word(origin)) : "");
}

std::vector<Claim> claims_of(const Case& exercise, const std::string& only) {
  std::vector<Claim> claims = {{"broken"}, {"fixed"}};
  for (const std::string folder : {"right", "wrong"}) {
    for (const std::filesystem::path& patch : patch_files(exercise, folder)) {
      claims.push_back({folder + "/" + patch.stem().string()});
    }
  }
  claims.push_back({"evidence"});
  std::erase_if(claims, [&](const Claim& claim) { return !contains(claim.name, only); });
  return claims;
}

}  // namespace

std::vector<CaseVerification> verify(const Bench& bench, const std::vector<const Case*>& cases,
                                     const VerifyOptions& options) {
  std::vector<CaseVerification> results;
  results.reserve(cases.size());
  std::size_t longest = 0;
  for (const Case* exercise : cases) {
    results.push_back({exercise->name, claims_of(*exercise, options.only)});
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
        claim->detail = prove_evidence(*exercise);
      } else {
        prove_variant(bench, *exercise, options.repeats, *claim);
      }
    } catch (const InputError& error) {
      claim->outcome = Verdict::fail;
      claim->detail = error.what();
    }
  };
  for_each_in_parallel(tasks.size(), options.parallel, prove);
  return results;
}

}  // namespace casebook::workshop
