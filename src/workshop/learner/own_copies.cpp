#include "workshop/learner/own_copies.hpp"

#include <algorithm>
#include <string>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// Of the file as it was copied; empty if that is not known.
std::string& copied_hash(CaseProgress& progress, const std::string& name) {
  return name == broken_file_name ? progress.original_hash : progress.copy_hashes[name];
}

void copy_shipped(const Case& exercise, const std::filesystem::path& copy, CaseProgress& progress) {
  const std::string text = read_file(exercise.folder / copy.filename());
  write_file(copy, text);
  copied_hash(progress, copy.filename()) = sha256_hex(text);
}

}  // namespace

void follow_own_copies(const Case& exercise, const std::filesystem::path& folder,
                       CaseProgress& progress) {
  const std::vector<std::string> names = exercise.own_files();
  CaseProgress before = progress;
  const auto is_unedited = [&](const std::string& name) {
    return !is_present(folder / name) ||
           sha256_hex(read_file(folder / name)) == copied_hash(before, name);
  };
  const bool follows =
      own_copies_are_outdated(exercise, progress) && std::ranges::all_of(names, is_unedited);
  for (const std::string& name : names) {
    if (follows || !is_present(folder / name)) copy_shipped(exercise, folder / name, progress);
  }
}

std::vector<std::filesystem::path> restore_own_copies(const Case& exercise,
                                                      const std::filesystem::path& folder,
                                                      CaseProgress& progress) {
  std::vector<std::filesystem::path> backups;
  for (const std::string& name : exercise.own_files()) {
    const std::filesystem::path copy = folder / name;
    if (is_present(copy) && read_file(copy) != read_file(exercise.folder / name)) {
      backups.push_back(back_up(copy));
    }
    copy_shipped(exercise, copy, progress);
  }
  return backups;
}

bool own_copies_are_outdated(const Case& exercise, CaseProgress progress) {
  return std::ranges::any_of(exercise.own_files(), [&](const std::string& name) {
    const std::string& hash = copied_hash(progress, name);
    return !hash.empty() && hash != sha256_hex(read_file(exercise.folder / name));
  });
}

}  // namespace casebook::workshop
