#include "workshop/judge/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "workshop/class/submissions.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/learner/workspace.hpp"

namespace casebook::workshop {
namespace {

Score score_file(const Bench& bench, const Case& exercise, const std::filesystem::path& file) {
  try {
    const CheckResult result = check_source(bench, exercise, users_kernel(exercise, file)).front();
    return {result.verdict, result.first_problem()};
  } catch (const InputError& error) {
    return {Verdict::not_judged, error.what()};
  }
}

[[noreturn]] void refuse_folder(const std::filesystem::path& folder,
                                const std::vector<Submission>& handed_in) {
  std::string message = fmt::format(
      "{} holds no work to grade: it needs a zip from `hand-in` for each learner, or a folder "
      "which is a copy of their workspace",
      folder.string());
  for (const Submission& submission : handed_in) {
    if (submission.trouble.empty()) continue;
    message += fmt::format("\n{} is unreadable: {}", submission.name, submission.trouble);
  }
  throw InputError(message);
}

}  // namespace

std::string_view Score::word() const {
  if (verdict) return name_of(*verdict);
  return is_unreadable ? "unreadable" : "missing";
}

std::string_view Score::solution_remark() const {
  if (solution == SolutionRead::first) return "Read the solution first.";
  return solution == SolutionRead::at_some_time ? "Read the solution, before or after passing."
                                                : "";
}

std::size_t LearnerGrades::count(Verdict verdict) const {
  return std::ranges::count_if(scores,
                               [&](const Score& score) { return score.verdict == verdict; });
}

std::size_t LearnerGrades::count_missing() const {
  return std::ranges::count_if(scores, &Score::is_missing);
}

Grades grade(const Bench& bench, std::vector<const Case*> cases,
             const std::filesystem::path& folder, const GradeOptions& options) {
  const Submissions submissions(folder);
  const std::vector<Submission>& handed_in = submissions.all();
  std::erase_if(cases, [&](const Case* exercise) {
    const auto has_it = [&](const Submission& work) {
      return work.trouble.empty() && (Workspace(work.workspace).has_started(*exercise) ||
                                      !work.trouble_with(*exercise).empty());
    };
    return options.only_handed_in && std::ranges::none_of(handed_in, has_it);
  });
  if (cases.empty() || handed_in.empty()) refuse_folder(folder, handed_in);

  Grades grades{cases};
  std::vector<std::pair<std::size_t, std::size_t>> to_check;
  for (std::size_t row = 0; row < handed_in.size(); ++row) {
    const Submission& work = handed_in[row];
    const std::vector<SolutionRead> solutions = work.solutions_read(cases);
    grades.learners.push_back({work.name});
    for (std::size_t column = 0; column < cases.size(); ++column) {
      const std::string trouble = work.trouble_with(*cases[column]);
      grades.learners[row].scores.push_back({.reason = trouble.empty() ? "Not handed in." : trouble,
                                             .is_unreadable = !trouble.empty(),
                                             .solution = solutions[column]});
      if (trouble.empty() && Workspace(work.workspace).has_started(*cases[column])) {
        to_check.emplace_back(row, column);
      }
    }
  }
  for_each_in_parallel(to_check.size(), options.parallel, [&](std::size_t index) {
    const auto [row, column] = to_check[index];
    Score& score = grades.learners[row].scores[column];
    const SolutionRead solution = score.solution;
    score = score_file(bench, *cases[column],
                       Workspace(handed_in[row].workspace).file_of(*cases[column]));
    score.solution = solution;
  });
  return grades;
}

}  // namespace casebook::workshop
