#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "workshop/course/catalogue.hpp"
#include "workshop/learner/progress.hpp"

namespace casebook::workshop {

/// A learner's copies of the cases and their progress. It holds no state in memory, and changes
/// are made under a lock, so threads and processes may share it. Nothing here destroys an edit.
/// Writing throws EnvironmentError; a workspace of a newer format throws InputError.
class Workspace {
 public:
  /// Nothing is created until something is stored.
  explicit Workspace(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path progress_file() const { return folder_ / "progress.json"; }
  /// The learner's broken.cu. Any other file that they edit is beside it.
  std::filesystem::path file_of(const Case& exercise) const;
  bool has_started(const Case& exercise) const;

  Progress progress() const;
  /// The case in hand: the one last started, or if none, the first unsolved one of the path.
  const Case& current(const Catalogue& catalogue) const;
  /// The first unsolved case after the current one, wrapping round. Null when all are solved.
  const Case* next_unsolved(const Catalogue& catalogue) const;

  /// Copies the case unless it is there already, and makes it the current one.
  void start(const Case& exercise) const;
  /// Begins the case afresh, progress too. Returns where each of the learner's files went,
  /// if it differed.
  std::vector<std::filesystem::path> reset(const Case& exercise) const;
  /// Opens one more hint, of `available`. Returns how many are open.
  int take_hint(const Case& exercise, int available) const;
  /// It replaces an earlier claim about that line, and keeps its reason if it has none itself.
  void record_claim(const Case& exercise, evidence::CauseClaim claim) const;
  void reveal(const Case& exercise) const;
  /// Whether its module's lesson, if there is one, should come before this case.
  bool is_lesson_due(const Case& exercise, const Catalogue& catalogue) const;
  void mark_lesson_read(const std::string& name) const;
  /// Records a pass, unless the case was reset while the check ran. Returns whether it did.
  bool mark_solved(const Case& exercise, const Progress& before_check) const;

  /// Sentences that the learner should see, such as that the case changed under their edits.
  std::vector<std::string> notices(const Case& exercise) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace casebook::workshop
