#include "workshop/class/standing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "support/text.hpp"

namespace casebook::workshop {
namespace {

constexpr int hints_of_the_stuck = 3;
constexpr int failures_of_the_stuck = 5;
/// A longer silence is a break or a night, and no time spent.
constexpr std::chrono::hours longest_silence{1};

int minutes_of_the_stuck(int difficulty) { return 5 + 10 * difficulty; }

/// While it was in hand and unsolved.
int minutes_on(const std::string& case_name, const std::vector<Deed>& journal, Moment now) {
  using enum Deed::Kind;
  std::chrono::seconds spent{0};
  std::string_view in_hand;
  bool is_solved = false;
  for (std::size_t index = 0; index < journal.size(); ++index) {
    const Deed& deed = journal[index];
    if (deed.kind != hint && deed.kind != diagnosis && deed.kind != reveal) {
      in_hand = deed.case_name;
    }
    if (deed.case_name == case_name) {
      is_solved = deed.kind != reset && (is_solved || deed.verdict == evidence::Verdict::pass);
    }
    const auto gap = (index + 1 < journal.size() ? journal[index + 1].time : now) - deed.time;
    if (in_hand == case_name && !is_solved && gap.count() > 0 && gap <= longest_silence) {
      spent += gap;
    }
  }
  return static_cast<int>(std::chrono::floor<std::chrono::minutes>(spent).count());
}

std::string why_stuck(const evidence::RoomLearner& learner, int failures, int difficulty) {
  if (learner.hints >= hints_of_the_stuck) return counted(learner.hints, "hint");
  if (failures >= failures_of_the_stuck) return fmt::format("{} failed checks", failures);
  if (learner.minutes >= minutes_of_the_stuck(difficulty)) {
    return counted(learner.minutes, "minute");
  }
  return "";
}

}  // namespace

evidence::RoomLearner standing_of(const LearnerRecord& record, int difficulty, Moment now) {
  using evidence::Standing;
  using evidence::Verdict;
  const std::string& current = record.summary.current;
  const auto found = record.summary.cases.find(current);
  const auto state = found == record.summary.cases.end() ? Summary::OfCase{} : found->second;
  evidence::RoomLearner learner{
      .case_name = current,
      .minutes = state.is_started ? minutes_on(current, record.journal, now) : 0,
      .hints = state.hints,
      .has_read_solution = solution_read(record.journal, current) == SolutionRead::first};
  for (const auto& [name, other] : record.summary.cases) {
    if (other.is_solved) learner.solved.push_back(name);
  }

  const Deed* last = nullptr;
  int failures = 0;
  for (const Deed& deed : record.journal) {
    if (deed.case_name != current) continue;
    learner.hints = std::max(learner.hints, deed.hints);
    if (deed.kind == Deed::Kind::diagnosis) learner.claim = deed.claim;
    if (deed.kind == Deed::Kind::reset) last = nullptr;
    if (deed.kind != Deed::Kind::attempt) continue;
    ++learner.attempts;
    if (deed.verdict == Verdict::pass) failures = 0;
    if (deed.verdict == Verdict::fail) ++failures;
    last = &deed;
  }
  if (last != nullptr) {
    learner.verdict = last->verdict;
    learner.reason = last->reason;
    learner.problem = last->problem.empty() ? last->reason : last->problem;
    learner.tempting_fix = last->tempting_fix;
    learner.is_untouched = last->is_untouched;
  }

  const std::string why = why_stuck(learner, failures, difficulty);
  learner.standing = [&] {
    if (state.is_solved) return Standing::solved;
    if (!record.journal.empty() && now - record.journal.back().time > longest_silence) {
      return Standing::away;
    }
    if (!why.empty()) return Standing::stuck;
    if (!state.is_started) return Standing::not_started;
    if (learner.verdict == Verdict::not_judged) return Standing::not_judged;
    if (last != nullptr && last->has_compiler_errors) return Standing::not_compiling;
    return learner.is_untouched ? Standing::not_edited : Standing::working;
  }();
  if (learner.standing == Standing::stuck) learner.why_stuck = why;
  return learner;
}

}  // namespace casebook::workshop
