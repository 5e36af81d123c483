#include "workshop/learner/reference_copies.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

/// The first release kept no hash of its copies. So a list beside the cases, in the form of
/// sha256sum, says what it shipped. Empty if the list lacks the file.
std::string released_hash(const Case& exercise, const std::string& name) {
  const fs::path list = exercise.folder.parent_path() / "released.sha256";
  if (!is_present(list)) return "";
  const std::string text = read_file(list);
  const std::size_t end = text.find(fmt::format("  {}/{}\n", exercise.name, name));
  if (end == text.npos) return "";
  const std::size_t start = text.rfind('\n', end) + 1;
  return text.substr(start, end - start);
}

std::vector<fs::path> headers_to_read(const Case& exercise) {
  std::vector<fs::path> headers = headers_in(exercise.folder);
  for (const std::string& name : exercise.build.editable)
    std::erase(headers, exercise.folder / name);
  return headers;
}

}  // namespace

ReferenceCopies::ReferenceCopies(const Case& exercise, fs::path folder)
    : exercise_(exercise), folder_(std::move(folder)) {}

void ReferenceCopies::follow(CopyHashes& hashes) const { update(hashes, false); }

void ReferenceCopies::restore(CopyHashes& hashes) const { update(hashes, true); }

std::vector<std::string> ReferenceCopies::edited_headers(const CopyHashes& hashes) const {
  std::vector<std::string> names;
  for (const fs::path& header : headers_to_read(exercise_)) {
    if (state_of(header, hashes) == State::edited) names.push_back(header.filename());
  }
  return names;
}

ReferenceCopies::State ReferenceCopies::state_of(const fs::path& original,
                                                 const CopyHashes& hashes) const {
  const std::string name = original.filename();
  const fs::path copy = folder_ / name;
  if (!is_present(copy)) return State::outdated;
  const std::string text = read_file(copy);
  if (text == read_file(original)) return State::current;

  const std::string hash = sha256_hex(text);
  const std::string released = released_hash(exercise_, name);
  const auto recorded = hashes.find(name);
  if (hash == released || (recorded != hashes.end() && hash == recorded->second)) {
    return State::outdated;
  }
  if (recorded != hashes.end() || !released.empty()) return State::edited;
  // With no hash, only a copy that is newer than the case's file is known to be edited.
  return fs::last_write_time(copy) < fs::last_write_time(original) ? State::maybe_edited
                                                                   : State::edited;
}

void ReferenceCopies::update(CopyHashes& hashes, bool edited_too) const {
  std::vector<fs::path> originals = headers_to_read(exercise_);
  if (is_present(exercise_.brief_file())) originals.push_back(exercise_.brief_file());
  for (const fs::path& original : originals) {
    const State state = state_of(original, hashes);
    if (state == State::edited && !edited_too) continue;
    const fs::path copy = folder_ / original.filename();
    const std::string text = read_file(original);
    if (state == State::edited || state == State::maybe_edited) back_up(copy);
    if (state != State::current) write_file(copy, text);
    hashes[original.filename()] = sha256_hex(text);
  }
}

}  // namespace casebook::workshop
