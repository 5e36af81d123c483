#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "workshop/course/case.hpp"
#include "workshop/learner/progress.hpp"

namespace casebook::workshop {

/// A case's brief and its headers that are not editable, copied into `folder` for the learner and
/// their editor to read. A check uses the case's own. What writes must be called from within an
/// update of the progress.
class ReferenceCopies {
 public:
  ReferenceCopies(const Case& exercise, std::filesystem::path folder);

  /// Brings up to date each copy that the learner has not edited.
  void follow(CopyHashes& hashes) const;
  /// Brings them all up to date. An edited one goes to the backups.
  void restore(CopyHashes& hashes) const;
  /// The names of the headers that the learner has edited.
  std::vector<std::string> edited_headers(const CopyHashes& hashes) const;

 private:
  enum class State : std::uint8_t { current, outdated, maybe_edited, edited };

  State state_of(const std::filesystem::path& original, const CopyHashes& hashes) const;
  void update(CopyHashes& hashes, bool edited_too) const;

  const Case& exercise_;
  std::filesystem::path folder_;
};

}  // namespace casebook::workshop
