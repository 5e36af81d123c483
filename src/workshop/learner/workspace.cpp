#include "workshop/learner/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

/// Copied for the learner and their editor to read. A check uses the case's own.
std::vector<fs::path> reference_files(const Case& exercise) {
  std::vector<fs::path> files = headers_in(exercise.folder);
  if (is_present(exercise.brief_file())) files.push_back(exercise.brief_file());
  return files;
}

/// Returns where the old copy went, if it differed.
std::optional<fs::path> restore_copy(const fs::path& original, const fs::path& copy) {
  const std::string text = read_file(original);
  std::optional<fs::path> backup;
  if (is_present(copy) && read_file(copy) != text) backup = back_up(copy);
  write_file(copy, text);
  return backup;
}

}  // namespace

Workspace::Workspace(const fs::path& folder) : folder_(fs::absolute(folder).lexically_normal()) {}

fs::path Workspace::file_of(const Case& exercise) const {
  return folder_ / exercise.name / broken_file_name;
}

bool Workspace::has_started(const Case& exercise) const { return is_present(file_of(exercise)); }

Progress Workspace::progress() const { return read_progress(progress_file()); }

const Case& Workspace::current(const Catalogue& catalogue) const {
  if (catalogue.cases.empty()) throw InputError("no cases were found: is --cases right?");
  if (const Case* started = catalogue.named(progress().current)) return *started;
  const Case* unsolved = next_unsolved(catalogue);
  return unsolved != nullptr ? *unsolved : catalogue.cases.front();
}

const Case* Workspace::next_unsolved(const Catalogue& catalogue) const {
  const Progress state = progress();
  const Case* first = nullptr;
  bool past_current = false;
  for (const Case& exercise : catalogue.cases) {
    const bool unsolved = !state.of(exercise.name).solved;
    if (unsolved && past_current) return &exercise;
    if (unsolved && first == nullptr) first = &exercise;
    past_current |= exercise.name == state.current;
  }
  return first;
}

void Workspace::start(const Case& exercise) const {
  update_progress(progress_file(), [&](Progress& state) {
    const fs::path file = file_of(exercise);
    const std::string original = read_file(exercise.broken_file());
    std::string& hash = state.cases[exercise.name].original_hash;
    // A copy with no edits follows the case when that is updated.
    if (!is_present(file) ||
        (hash != sha256_hex(original) && hash == sha256_hex(read_file(file)))) {
      write_file(file, original);
      hash = sha256_hex(original);
    }
    for (const fs::path& reference : reference_files(exercise)) {
      const fs::path copy = file.parent_path() / reference.filename();
      if (!is_present(copy)) write_file(copy, read_file(reference));
    }
    state.current = exercise.name;
  });
}

std::optional<fs::path> Workspace::reset(const Case& exercise) const {
  std::optional<fs::path> backup;
  update_progress(progress_file(), [&](Progress& state) {
    const fs::path file = file_of(exercise);
    for (const fs::path& reference : reference_files(exercise)) {
      restore_copy(reference, file.parent_path() / reference.filename());
    }
    backup = restore_copy(exercise.broken_file(), file);
    state.cases[exercise.name] = {.original_hash = sha256_hex(read_file(file))};
    state.current = exercise.name;
  });
  return backup;
}

int Workspace::take_hint(const Case& exercise, int available) const {
  int taken = 0;
  update_progress(progress_file(), [&](Progress& state) {
    int& count = state.cases[exercise.name].hints_taken;
    taken = count = std::min(count + 1, available);
  });
  return taken;
}

void Workspace::reveal(const Case& exercise) const {
  update_progress(progress_file(),
                  [&](Progress& state) { state.cases[exercise.name].revealed = true; });
}

void Workspace::mark_solved(const Case& exercise) const {
  update_progress(progress_file(),
                  [&](Progress& state) { state.cases[exercise.name].solved = true; });
}

std::vector<std::string> Workspace::notices(const Case& exercise) const {
  std::vector<std::string> sentences;
  const Progress state = progress();
  if (!state.damage.empty()) sentences.push_back(state.damage);
  const std::string hash = state.of(exercise.name).original_hash;
  if (!hash.empty() && hash != sha256_hex(read_file(exercise.broken_file()))) {
    sentences.emplace_back(
        "This case has been updated since you started it. Your file is as you left it; a reset "
        "gives you the new version, and keeps yours as a backup.");
  }
  for (const fs::path& header : headers_in(exercise.folder)) {
    const fs::path copy = file_of(exercise).parent_path() / header.filename();
    if (!is_present(copy) || read_file(copy) == read_file(header)) continue;
    sentences.push_back(
        fmt::format("Your {} differs from the case's, which is the one that a "
                    "check uses. Only {} is yours to change.",
                    header.filename().string(), broken_file_name));
  }
  return sentences;
}

}  // namespace casebook::workshop
