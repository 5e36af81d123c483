#include "evidence/gate/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "evidence/logs/witness.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::vector<Kind> every_kind() {
  std::vector<Kind> kinds(static_cast<std::size_t>(Kind::not_finite) + 1);
  for (std::size_t index = 0; index < kinds.size(); ++index) kinds[index] = Kind(index);
  return kinds;
}

Kind kind_called(std::string word) {
  std::ranges::replace(word, '-', '_');
  if (const auto kind = from_name<Kind>(word)) return *kind;
  std::string names;
  for (const Kind kind : every_kind()) names += fmt::format(", {}", name_of(kind));
  throw InputError(fmt::format("--fail-on has no kind \"{}\". It takes any{}", word, names));
}

std::uint64_t suppress_in(Run& run, std::span<const Suppression> rules, std::vector<bool>& used) {
  // A flood shares its sites, so the patterns are tried once for each.
  using Place = std::tuple<std::shared_ptr<const Site>, Kind, std::optional<Access>, bool>;
  std::map<Place, std::vector<std::size_t>> fitting;
  const auto is_suppressed = [&](const Finding& finding) {
    const auto [known, is_new] = fitting.try_emplace(
        {finding.site, finding.kind, finding.access, finding.thread.has_value()});
    for (std::size_t index = 0; is_new && index < rules.size(); ++index) {
      if (rules[index].matches_place(finding, run.backend)) known->second.push_back(index);
    }
    bool matched = false;
    for (const std::size_t index : known->second) {
      if (rules[index].matches_numbers(finding)) used[index] = matched = true;
    }
    return matched;
  };
  // It tells the story of the first finding.
  if (!run.findings.empty() && is_suppressed(run.findings[0])) run.retrace.reset();
  const std::uint64_t count = std::erase_if(run.findings, is_suppressed);
  if (run.reported_errors) *run.reported_errors -= std::min(count, *run.reported_errors);
  return count;
}

/// Whether a log of that tool can have it. Each of them reports a failed call or a crash.
bool can_report(Tool tool, Kind kind) {
  if (tool == Tool::simulator || tool == Tool::unknown) return true;
  switch (kind) {
    case Kind::out_of_bounds:
    case Kind::misaligned:
    case Kind::use_after_free:
    case Kind::leak:
      return tool == Tool::memcheck;
    case Kind::race:
      return tool == Tool::racecheck;
    case Kind::uninitialized:
      return tool == Tool::initcheck;
    case Kind::barrier:
      return tool == Tool::synccheck;
    case Kind::dead_frame:
    case Kind::not_finite:
      return false;
    default:
      return true;
  }
}

std::uint64_t unprinted_errors(const Run& run) {
  const std::uint64_t total = run.reported_errors.value_or(0);
  return total - std::min<std::uint64_t>(total, run.findings.size());
}

/// The other notices are of the tool's own troubles.
bool tells_of_the_programs_end(const std::string& notice) {
  return contains(notice, "returned an error") || contains(notice, "terminate successfully") ||
         contains(notice, "may have hit an error");
}

bool has_failed_program(const Run& run) {
  return !run.unsupported && (run.exit_status.value_or(0) != 0 ||
                              std::ranges::any_of(run.notices, tells_of_the_programs_end));
}

/// Why the run cannot show that it has no finding of those kinds; else empty.
std::string gap_in(const Run& run, const FailOn& fail_on) {
  if (run.unsupported) return "the simulator does not support " + run.unsupported->what;
  if (!run.partial.empty()) return "the run was partial. " + run.partial[0];
  if (witness_of(run) != Witness::checker) return "no sanitizer watched the run";
  if (!run.complete) return "the log ends before its summary";
  const auto notice = std::ranges::find_if_not(run.notices, tells_of_the_programs_end);
  if (notice != run.notices.end()) return "the tool says: " + *notice;
  const auto may_be_unprinted = [&](Kind kind) {
    return fail_on.has(kind) && can_report(run.tool, kind);
  };
  if (unprinted_errors(run) == 0 || std::ranges::none_of(every_kind(), may_be_unprinted)) return "";
  return fmt::format("the log leaves out {}. Run again with a higher --print-limit",
                     counted(unprinted_errors(run), "error"));
}

}  // namespace

FailOn::FailOn(std::span<const std::string> words) {
  std::set<Kind> excepted;
  for (const std::string& given : words) {
    const std::string word = lower_case(trim(given));
    if (word == "any") {
      is_any_ = true;
    } else if (word.starts_with('-')) {
      excepted.insert(kind_called(word.substr(1)));
    } else {
      named_.insert(kind_called(word));
    }
  }
  if (!excepted.empty() && !is_any_) {
    throw InputError("--fail-on leaves out a kind only after any, as in any,-leak");
  }
  if (is_any_) named_ = excepted;
}

Suppressed suppress(std::span<Run> runs, std::span<const Suppression> rules) {
  Suppressed suppressed;
  std::vector<bool> used(rules.size());
  for (Run& run : runs) suppressed.findings += suppress_in(run, rules, used);
  for (std::size_t index = 0; index < used.size(); ++index) {
    if (!used[index]) suppressed.unused.push_back(index + 1);
  }
  return suppressed;
}

GateRuling rule_on(std::span<const Run> runs, const FailOn& fail_on, const Suppressed& suppressed) {
  std::map<Kind, std::uint64_t> failing;
  std::uint64_t others = 0;
  bool can_explain_a_failure = false;
  for (const Run& run : runs) {
    for (const Finding& finding : run.findings) {
      ++(fail_on.has(finding.kind) ? failing[finding.kind] : others);
      can_explain_a_failure |= finding.kind != Kind::leak;
    }
  }
  if (!failing.empty()) {
    GateRuling ruling{.verdict = Verdict::fail};
    std::string kinds;
    for (const auto& [kind, count] : failing) {
      ruling.failing += count;
      kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", count, name_of(kind));
    }
    ruling.reason = fmt::format("{} ({})", counted(ruling.failing, "finding"), kinds);
    return ruling;
  }
  if (!can_explain_a_failure && std::ranges::any_of(runs, has_failed_program)) {
    return {.verdict = Verdict::fail, .reason = "the program failed, and no finding explains it"};
  }
  const bool has_unprinted =
      std::ranges::any_of(runs, [](const Run& run) { return unprinted_errors(run) > 0; });
  if (has_unprinted && fail_on.has_every_kind() && suppressed.findings == 0) {
    return {.verdict = Verdict::fail, .reason = "the log counts errors, but shows none of them"};
  }
  for (const Run& run : runs) {
    if (std::string gap = gap_in(run, fail_on); !gap.empty()) {
      return {.verdict = Verdict::not_judged, .reason = std::move(gap)};
    }
  }
  return {.reason = others == 0
                        ? "no findings"
                        : fmt::format("only {} of other kinds", counted(others, "finding"))};
}

}  // namespace casebook::evidence
