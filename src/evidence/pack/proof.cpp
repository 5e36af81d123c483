#include "evidence/pack/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "evidence/file_name.hpp"
#include "evidence/grouping.hpp"
#include "evidence/pack/snapshots.hpp"
#include "evidence/pack/sources.hpp"
#include "support/line_diff.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using Fate = ErrorFate::Kind;

struct RunOf {
  const Pack* pack = nullptr;
  const Run* run = nullptr;
};

/// An error, with each run that has it.
struct Sighting {
  ErrorFate error;
  std::vector<const Run*> runs;
};

bool are_alike(const ErrorFate& one, const ErrorFate& other) {
  if (one.finding == nullptr || other.finding == nullptr) return one.finding == other.finding;
  const Finding& a = *one.finding;
  const Finding& b = *other.finding;
  const auto code = [](const Finding& of) {
    return of.site->api_error ? of.site->api_error->code : 0;
  };
  return a.kind == b.kind && (a.kind == Kind::race || a.access == b.access) && code(a) == code(b);
}

std::vector<Sighting> sightings_in(const std::vector<RunOf>& runs) {
  std::vector<Sighting> seen;
  std::multimap<std::pair<std::string, int>, std::size_t> by_line;
  const auto add = [&](const RunOf& in, const ErrorFate& error) {
    const std::pair line{error.where.line > 0 ? error.where.file : error.where.function,
                         error.where.line};
    for (auto [known, end] = by_line.equal_range(line); known != end; ++known) {
      if (!are_alike(seen[known->second].error, error)) continue;
      return seen[known->second].runs.push_back(in.run);
    }
    by_line.emplace(line, seen.size());
    seen.push_back({error, {in.run}});
  };
  for (const RunOf& in : runs) {
    const Run& run = *in.run;
    const FrameJudge judge = frame_judge(*in.pack);
    for (const Group& group : group_findings(run.findings, judge)) {
      if (group.follow_on) continue;
      const Finding& finding = run.findings[group.members.front()];
      const Frame* frame = judge.user_frame(finding);
      if (frame == nullptr) frame = fault_frame(finding);
      add(in, {.finding = &finding,
               .where = frame != nullptr ? *frame : Frame{},
               .count = group.members.size()});
    }
  }
  // A failure that a finding explains is not another error.
  const bool is_explained = std::ranges::any_of(
      seen, [](const Sighting& one) { return one.error.finding->kind != Kind::leak; });
  for (const RunOf& in : runs) {
    if (!is_explained && fails_without_cause(*in.run)) {
      add(in, {.exit_status = in.run->exit_status.value_or(0)});
    }
  }
  return seen;
}

/// Where the lines of the first code lie in the fixed code.
class LineFollower {
 public:
  LineFollower(const Pack& before, const Pack& after) : before_(before), after_(after) {
    for (const SnapshotPair& pair : pair_snapshots(before, after)) {
      if (pair.before == nullptr || pair.after == nullptr) continue;
      Change& change = changes_[pair.before];
      change = {pair.after, split_lines(pair.before->text), split_lines(pair.after->text)};
      change.common = common_lines(change.old_lines, change.new_lines);
    }
  }

  bool leads_to(const Frame& old_place, const Frame& new_place) const {
    const auto found = changes_.find(find_source(before_, old_place.file));
    if (found == changes_.end() || old_place.line <= 0 || new_place.line <= 0) {
      const bool has_function = !old_place.function.empty() && !new_place.function.empty();
      return has_function ? old_place.function == new_place.function
                          : base_name(old_place.file) == base_name(new_place.file);
    }
    const Change& change = found->second;
    const SourceFile* const new_file = find_source(after_, new_place.file);
    if (new_file != change.file) return false;
    const auto old_line = static_cast<std::size_t>(old_place.line - 1);
    const auto new_line = static_cast<std::size_t>(new_place.line - 1);
    const auto next = std::ranges::lower_bound(change.common, old_line, {}, &LinePair::first);
    if (next != change.common.end() && next->first == old_line) return next->second == new_line;
    // The line was rewritten where it stood, or moved.
    const bool is_in_its_place = (next == change.common.begin() || next[-1].second < new_line) &&
                                 (next == change.common.end() || new_line < next->second);
    return is_in_its_place ||
           (old_line < change.old_lines.size() && new_line < change.new_lines.size() &&
            trim(change.old_lines[old_line]) == trim(change.new_lines[new_line]));
  }

 private:
  struct Change {
    const SourceFile* file = nullptr;
    std::vector<std::string_view> old_lines;
    std::vector<std::string_view> new_lines;
    std::vector<LinePair> common;
  };

  const Pack& before_;
  const Pack& after_;
  std::map<const SourceFile*, Change> changes_;
};

bool is_same_program(const Pack& one, const Pack& other) {
  if (!one.recipe || !other.recipe) return false;
  Recipe renamed = *one.recipe;
  renamed.sources = other.recipe->sources;
  return renamed == *other.recipe &&
         std::ranges::all_of(pair_snapshots(one, other), [](const SnapshotPair& pair) {
           return pair.before != nullptr && pair.after != nullptr &&
                  pair.before->text == pair.after->text;
         });
}

/// Past the sanitizer with its flags, and past the program, which may be a script.
std::vector<std::string> program_arguments(const Run& run) {
  const std::vector<std::string>& words = run.provenance.command;
  auto word = words.begin();
  if (word != words.end() && run.backend == Backend::gpu && run.tool != Tool::none) {
    const auto is_of_sanitizer = [](auto at) {
      const bool follows_flag = at[-1].starts_with('-') && !contains(at[-1], "=");
      return at->starts_with('-') ||
             (follows_flag && !contains(*at, "/") && !at->ends_with(".out"));
    };
    for (++word; word != words.end() && is_of_sanitizer(word);) ++word;
  }
  if (word == words.end()) return {};
  const std::string_view program = base_name(*word++);
  const bool runs_a_script = program.starts_with("python") || program == "sh" || program == "bash";
  if (runs_a_script && word != words.end() && !word->starts_with('-')) ++word;
  return {word, words.end()};
}

/// A log need not say which tool wrote it.
Tool tool_that_saw(const Run& run, const Finding& finding) {
  if (run.tool != Tool::unknown) return run.tool;
  if (finding.kind == Kind::race) return Tool::racecheck;
  if (finding.kind == Kind::uninitialized) return Tool::initcheck;
  return finding.kind == Kind::barrier ? Tool::synccheck : Tool::memcheck;
}

/// Why the run of the fixed code says nothing of an error of the first run; empty if it does.
std::string_view blindness(const Run& first, const ErrorFate& error, const Run& fixed) {
  if (fixed.backend != first.backend) {
    return first.backend == Backend::gpu
               ? "the failure was seen on a GPU, and the fixed code ran on the simulator"
               : "the failure was seen on the simulator, and the fixed code ran on a GPU";
  }
  const bool is_played = first.backend == Backend::cpu && fixed.tool == Tool::simulator;
  if (error.finding != nullptr && !is_played &&
      fixed.tool != tool_that_saw(first, *error.finding)) {
    return "the tool that saw the failure did not watch the fixed code";
  }
  if (!first.provenance.command.empty() && program_arguments(first) != program_arguments(fixed)) {
    return "the fixed code ran with other arguments than the failure";
  }
  if (fixed.schedule != first.schedule && fixed.schedule_can_matter) {
    return "the fixed code did not run under the schedule of the failure";
  }
  if (fixed.unsupported) return "the simulator cannot run the fixed code";
  if (!fixed.partial.empty()) return "the run of the fixed code was partial";
  return fixed.complete && fixed.exit_status ? "" : "the run of the fixed code did not finish";
}

std::string_view why_unseen(const Sighting& old_error, const std::vector<RunOf>& fixed_runs) {
  std::string_view reason;
  for (const Run* const first : old_error.runs) {
    for (const RunOf& fixed : fixed_runs) {
      const std::string_view blind = blindness(*first, old_error.error, *fixed.run);
      if (blind.empty()) return {};
      // The run that is most like the first has the reason that matters.
      const bool is_alike = fixed.run->backend == first->backend && fixed.run->tool == first->tool;
      if (reason.empty() || is_alike) reason = blind;
    }
  }
  return reason;
}

std::string failure_sentence(std::size_t stayed, std::size_t added) {
  const auto stays = fmt::format("{} {}", counted(stayed, "error"), stayed == 1 ? "stays" : "stay");
  const auto is_new = fmt::format("{} {} new", counted(added, "error"), added == 1 ? "is" : "are");
  if (stayed > 0 && added > 0) return fmt::format("In the changed code {}, and {}.", stays, is_new);
  return fmt::format("In the changed code {}.", stayed > 0 ? stays : is_new);
}

/// What keeps runs with no error from being proof; else empty.
std::string_view remaining_doubt(const Pack& pack, const Pack& fixed, const Proof& proof) {
  if (proof.fates.empty()) {
    return "the first run had no error and did not fail, so only what the program printed can "
           "tell. Have it check its result, and exit with 1 if that is wrong";
  }
  if (is_same_program(pack, fixed)) {
    return "the sources and the flags are the same as before, so the failure comes and goes";
  }
  for (const Run& run : fixed.runs) {
    if (!is_clean(run) || run.exit_status != 0) return "not every run of the fixed code was clean";
  }
  return {};
}

}  // namespace

std::string_view name_of(ErrorFate::Kind kind) {
  return std::array{"went", "stayed", "new", "not_judged"}[static_cast<std::size_t>(kind)];
}

std::string_view name_of(Proof::Verdict verdict) {
  return std::array{"confirmed", "failed", "not_judged"}[static_cast<std::size_t>(verdict)];
}

Proof prove_fix(const Pack& pack, std::size_t capture) {
  const Pack& fixed = pack.after.at(capture);
  std::vector<RunOf> first_runs;
  first_runs.reserve(pack.runs.size());
  for (const Run& run : pack.runs) first_runs.push_back({&pack, &run});
  std::vector<RunOf> fixed_runs;
  for (std::size_t index = capture + 1; index-- > 0;) {
    const Pack& other = pack.after[index];
    if (index != capture && !is_same_program(other, fixed)) continue;
    for (const Run& run : other.runs) fixed_runs.push_back({&other, &run});
  }

  const std::vector<Sighting> old_errors = sightings_in(first_runs);
  const LineFollower lines(pack, fixed);
  std::vector<bool> has_stayed(old_errors.size());
  Proof proof;
  for (const Sighting& now : sightings_in(fixed_runs)) {
    ErrorFate& fate = proof.fates.emplace_back(now.error);
    // A program that failed with an error still fails, though no check may see why.
    const bool failed_before = std::ranges::any_of(
        pack.runs, [](const Run& run) { return run.exit_status.value_or(0) != 0; });
    fate.kind = fate.finding == nullptr && failed_before ? Fate::stayed : Fate::is_new;
    for (std::size_t index = 0; index < old_errors.size(); ++index) {
      const ErrorFate& old_error = old_errors[index].error;
      if (!are_alike(old_error, fate) || !lines.leads_to(old_error.where, fate.where)) continue;
      has_stayed[index] = true;
      fate.kind = Fate::stayed;
    }
  }
  const auto stayed = std::ranges::count(proof.fates, Fate::stayed, &ErrorFate::kind);
  const auto added = std::ssize(proof.fates) - stayed;

  std::string_view doubt;
  for (std::size_t index = 0; index < old_errors.size(); ++index) {
    if (has_stayed[index]) continue;
    const std::string_view unseen = why_unseen(old_errors[index], fixed_runs);
    ErrorFate& fate = proof.fates.emplace_back(old_errors[index].error);
    // A program that fails with an error is not one that has stopped failing.
    const bool may_still_fail = fate.finding == nullptr && stayed + added > 0;
    fate.kind = unseen.empty() && !may_still_fail ? Fate::went : Fate::not_judged;
    if (doubt.empty()) doubt = unseen;
  }

  if (doubt.empty()) doubt = remaining_doubt(pack, fixed, proof);
  if (stayed + added > 0) {
    proof.verdict = Proof::Verdict::failed;
    proof.reason = failure_sentence(stayed, added);
  } else if (!doubt.empty()) {
    proof.reason = fmt::format("It is not judged: {}.", doubt);
  } else {
    proof.verdict = Proof::Verdict::confirmed;
    proof.reason = "The fixed code ran to its end with no error, and exited with 0.";
  }
  return proof;
}

}  // namespace casebook::evidence
