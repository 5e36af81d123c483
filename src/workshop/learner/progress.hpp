#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "evidence/cause_claim.hpp"

namespace casebook::workshop {

/// By file name, the SHA-256 of each header and brief as it was copied.
using CopyHashes = std::map<std::string, std::string>;

inline constexpr std::size_t most_claims = 10;

struct CaseProgress {
  std::string original_hash;  ///< of the broken.cu that was copied
  int hints_taken = 0;
  bool revealed = false;
  bool solved = false;
  unsigned resets = 0;  ///< so that a check can tell whether one came while it ran
  CopyHashes copy_hashes;
  std::vector<evidence::CauseClaim> claims;  ///< the latest `most_claims`, the newest last

  /// Whether the cause, the fix and the topics may be shown.
  bool spoilers_open() const { return solved || revealed; }
};

struct Progress {
  std::string current;  ///< a case's full name, or empty
  std::map<std::string, CaseProgress> cases;
  std::set<std::string> lessons_read;  ///< by their names
  /// Not stored. If the file is damaged, a sentence for the learner; the rest is then empty.
  std::string damage;

  CaseProgress of(const std::string& case_name) const;
};

/// A missing file is no progress yet. Throws InputError for a newer format, or deep nesting.
Progress read_progress(const std::filesystem::path& file);

/// Reads, changes and writes under a lock. A damaged file is first set aside.
void update_progress(const std::filesystem::path& file,
                     const std::function<void(Progress&)>& change);

/// Copies a file to a new name in `backups/` beside it. Call it from within an update.
std::filesystem::path back_up(const std::filesystem::path& file);

}  // namespace casebook::workshop
