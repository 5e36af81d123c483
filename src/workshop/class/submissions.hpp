#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "workshop/class/journal.hpp"
#include "workshop/course/case.hpp"

namespace casebook::workshop {

struct Submission {
  std::string name;  ///< from that of its folder or zip: any bytes
  std::filesystem::path workspace;
  std::string trouble;  ///< why none of it can be read; else empty

  /// Why that case's file cannot be read. Empty if it can, and if it is simply not there.
  std::string trouble_with(const Case& exercise) const;
  /// For each case, by the learner's own records.
  std::vector<SolutionRead> solutions_read(std::span<const Case* const> cases) const;
};

/// The work in a folder: each subfolder or zip is a learner's workspace, or holds it one level
/// down. Where it holds several, each is a learner. Zips are unpacked for as long as this lives.
class Submissions {
 public:
  /// Throws InputError if the folder cannot be read, and EnvironmentError if the disk is full.
  explicit Submissions(const std::filesystem::path& folder);

  /// By name.
  const std::vector<Submission>& all() const { return all_; }

 private:
  std::vector<Submission> in_folder(const std::string& name, const std::filesystem::path& folder);
  std::vector<Submission> in_zip(const std::string& name, const std::filesystem::path& zip);

  std::optional<TemporaryFolder> unpacked_;
  int zip_count_ = 0;
  std::vector<Submission> all_;
};

}  // namespace casebook::workshop
