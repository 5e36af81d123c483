#include "workshop/judge/grade.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/learner/workspace.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// Learners hand in their workspace, or a folder that holds it.
Workspace handed_in_workspace(const std::filesystem::path& folder) {
  for (const char* name : {"work", "casebook-work"}) {
    if (is_present(folder / name)) return Workspace(folder / name);
  }
  return Workspace(folder);
}

Score score_file(const Bench& bench, const Case& exercise, const std::filesystem::path& file) {
  try {
    const CheckResult result = check_source(bench, exercise, users_kernel(exercise, file)).front();
    return {result.verdict, result.first_problem()};
  } catch (const InputError& error) {
    return {Verdict::not_judged, error.what()};
  }
}

}  // namespace

std::size_t LearnerGrades::count(std::optional<Verdict> verdict) const {
  return std::count_if(scores.begin(), scores.end(),
                       [&](const Score& score) { return score.verdict == verdict; });
}

Grades grade(const Bench& bench, std::vector<const Case*> cases,
             const std::filesystem::path& folder, const GradeOptions& options) {
  Grades grades;
  std::vector<Workspace> workspaces;
  for (const std::filesystem::path& entry : entries_of(folder)) {
    std::error_code ignored;
    const std::string name = entry.filename().string();
    // A zip file from macOS unpacks with a folder of metadata.
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (!std::filesystem::is_directory(entry, ignored)) continue;
    grades.learners.push_back({name});
    workspaces.push_back(handed_in_workspace(entry));
  }
  std::erase_if(cases, [&](const Case* exercise) {
    const auto has_it = [&](const Workspace& work) { return work.has_started(*exercise); };
    return options.only_handed_in && std::none_of(workspaces.begin(), workspaces.end(), has_it);
  });
  if (cases.empty() || workspaces.empty()) {
    throw InputError(
        fmt::format("{} holds no work to grade: it needs a folder for each learner, "
                    "which is a copy of their workspace",
                    folder.string()));
  }

  grades.cases = cases;
  std::vector<std::pair<std::size_t, std::size_t>> submissions;
  for (std::size_t row = 0; row < workspaces.size(); ++row) {
    grades.learners[row].scores.resize(cases.size(), {.reason = "Not handed in."});
    for (std::size_t column = 0; column < cases.size(); ++column) {
      if (workspaces[row].has_started(*cases[column])) submissions.emplace_back(row, column);
    }
  }
  for_each_in_parallel(submissions.size(), options.parallel, [&](std::size_t index) {
    const auto [row, column] = submissions[index];
    grades.learners[row].scores[column] =
        score_file(bench, *cases[column], workspaces[row].file_of(*cases[column]));
  });
  return grades;
}

}  // namespace casebook::workshop
