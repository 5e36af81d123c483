#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "workshop/judge/bench.hpp"
#include "workshop/judge/verdict.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::workshop {

struct Score {
  std::optional<Verdict> verdict;  ///< none if nothing was handed in
  std::string reason;

  /// A verdict's name, or "missing".
  std::string_view word() const { return verdict ? name_of(*verdict) : "missing"; }
};

struct LearnerGrades {
  std::string name;           ///< of their folder: any bytes
  std::vector<Score> scores;  ///< one for each case

  std::size_t count(std::optional<Verdict> verdict) const;
};

struct Grades {
  std::vector<const Case*> cases;
  std::vector<LearnerGrades> learners;
};

struct GradeOptions {
  ParallelOptions parallel;
  bool only_handed_in = false;  ///< leave out the cases that nobody has started
};

/// Checks the workspace in each of the folder's subfolders anew: their progress files are not
/// believed. Throws InputError if it holds no work, and Cancelled.
Grades grade(const Bench& bench, std::vector<const Case*> cases,
             const std::filesystem::path& folder, const GradeOptions& options);

/// A row for each learner. A spreadsheet takes no name for a formula or a number.
std::string grades_as_csv(const Grades& grades);
/// A suite for each learner, with a test for each case.
std::string grades_as_junit(const Grades& grades);

}  // namespace casebook::workshop
