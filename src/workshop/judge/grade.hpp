#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/class/journal.hpp"
#include "workshop/judge/bench.hpp"
#include "workshop/judge/verdict.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::workshop {

struct Score {
  std::optional<Verdict> verdict;  ///< none if nothing was handed in, or it cannot be read
  std::string reason;
  bool is_unreadable = false;
  SolutionRead solution = SolutionRead::never;

  /// A verdict's name, "unreadable" or "missing".
  std::string_view word() const;
  bool is_missing() const { return !verdict && !is_unreadable; }
  /// A sentence, if they read the solution before they passed, or may have. Else empty.
  std::string_view solution_remark() const;
};

struct LearnerGrades {
  std::string name;           ///< of their folder or zip: any bytes
  std::vector<Score> scores;  ///< one for each case

  std::size_t count(Verdict verdict) const;
  std::size_t count_missing() const;
};

struct Grades {
  std::vector<const Case*> cases;
  std::vector<LearnerGrades> learners;
};

struct GradeOptions {
  ParallelOptions parallel;
  bool only_handed_in = false;  ///< leave out the cases that nobody has started
};

/// Checks each of the folder's `Submissions` anew: their own records of a pass are not
/// believed. Throws InputError if it holds no work, and Cancelled.
Grades grade(const Bench& bench, std::vector<const Case*> cases,
             const std::filesystem::path& folder, const GradeOptions& options);

/// A row for each learner. A spreadsheet takes no text for a formula or a number.
std::string grades_as_csv(const Grades& grades);
/// A suite for each learner, with a test for each case.
std::string grades_as_junit(const Grades& grades);

}  // namespace casebook::workshop
