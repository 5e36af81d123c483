#include "workshop/judge/gpu_sight.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/grouping.hpp"
#include "evidence/tool_sight.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/error.hpp"
#include "workshop/judge/known_failures.hpp"
#include "workshop/judge/ruling.hpp"

namespace casebook::workshop {
namespace {

struct VisibleFindings {
  std::vector<evidence::Finding> findings;
  bool says_less = false;
};

VisibleFindings visible_findings(const std::vector<evidence::Finding>& all,
                                 const evidence::FrameJudge& judge) {
  VisibleFindings visible;
  const bool sees_first = as_any_tool_sees(all.front()).has_value();
  for (const evidence::Group& group : evidence::group_findings(all, judge)) {
    for (const std::size_t index : group.members) {
      const std::optional<evidence::Finding> seen = as_any_tool_sees(all[index]);
      // Where the simulator ended a launch that a GPU would have run, these are its own doing.
      const bool is_result = group.follow_on || all[index].kind == evidence::Kind::leak;
      if (seen && (sees_first || !is_result)) visible.findings.push_back(*seen);
      visible.says_less |= !seen || seen->kind != all[index].kind ||
                           finding_lines(*seen, judge) != finding_lines(all[index], judge);
    }
  }
  return visible;
}

/// What the case's own evidence leads with, since a GPU really showed that for this very code.
std::string captured_symptom(const Case& exercise) {
  try {
    const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    const evidence::Run& run = evidence::primary_run(pack);
    if (run.backend != evidence::Backend::gpu || run.findings.empty()) return "";
    return fmt::format(" On a GPU, this file's repro gave: {}.",
                       describe(run.findings.front(), evidence::frame_judge(pack)));
  } catch (const InputError&) {
    return "";  // Showing the evidence reports what is wrong with it.
  }
}

Ruling rule_without_finding(const Case& exercise, const CheckResult& result) {
  const auto test = std::find_if(result.tests.begin(), result.tests.end(), [](const auto& one) {
    return one.status == TestResult::Status::failed || one.status == TestResult::Status::unfinished;
  });
  Ruling ruling{
      .next_step = "Take the failing input, and follow by hand what the code does with it.",
      .source = result.source};
  // Any debugger shows where a program hangs, or where its host code crashes.
  const evidence::Finding& first = result.findings().front();
  const std::string where =
      result.line == 0 ? "" : fmt::format(" at {}:{}", result.source, result.line);
  if (first.kind == evidence::Kind::deadlock) {
    ruling.line = result.line;
    ruling.reason = fmt::format("A kernel never ends: on a GPU it would hang{}.", where);
    ruling.next_step = "Look for a loop that never ends, or a wait that nothing ends.";
  } else if (test == result.tests.end()) {
    ruling.reason =
        "The values came out right, as they often would on a GPU, but the code is not safe: the "
        "simulator found a fault that a GPU's tools do not report.";
    ruling.next_step = "Ask what the code counts on that CUDA does not promise.";
  } else if (test->status == TestResult::Status::unfinished && !first.thread &&
             first.kind != evidence::Kind::race) {
    ruling.line = result.line;
    ruling.reason = fmt::format("The host code crashed in {}{}.", test->name, where);
    ruling.next_step = "Look at the pointers on that line: which of them may the host use?";
  } else {
    ruling.reason =
        fmt::format("{} failed, from a fault that a GPU's tools do not name.", test->name);
  }
  if (is_untouched(exercise, result.attempt)) {
    ruling.reason += captured_symptom(exercise);
  }
  return ruling;
}

}  // namespace

std::optional<evidence::Finding> as_any_tool_sees(const evidence::Finding& simulated) {
  using enum evidence::Tool;
  // Memcheck comes last, since it calls a wrong mask only an illegal instruction.
  for (const evidence::Tool tool : {racecheck, initcheck, synccheck, memcheck}) {
    if (auto seen = evidence::as_seen_by(tool, simulated)) return seen;
  }
  return std::nullopt;
}

std::optional<CheckResult> as_a_gpu_shows(const Case& exercise, const CheckResult& result) {
  const std::vector<evidence::Finding>& all = result.findings();
  if (all.empty() || primary_run(result.attempt).backend != evidence::Backend::cpu) {
    return std::nullopt;
  }
  VisibleFindings visible = visible_findings(all, evidence::frame_judge(result.attempt));
  if (!visible.says_less) return std::nullopt;

  CheckResult shown = result;
  const std::string blame = rule_on_finding(all.front(), result.attempt).reason;
  if (result.reason.starts_with(blame)) {
    const Ruling ruling = visible.findings.empty()
                              ? rule_without_finding(exercise, result)
                              : rule_on_finding(visible.findings.front(), result.attempt);
    shown.reason = ruling.reason + result.reason.substr(blame.size());
    shown.next_step = ruling.next_step;
    shown.line = ruling.line;
    shown.source = ruling.source;
  }
  evidence::Run run = primary_run(result.attempt);
  if (visible.findings.size() != all.size()) run.reported_errors = visible.findings.size();
  // A log with nothing in it would say that the run was clean.
  if (visible.findings.empty()) run.log.clear();
  run.findings = std::move(visible.findings);
  shown.attempt.runs = {std::move(run)};
  return shown;
}

}  // namespace casebook::workshop
