#include "workshop/learner/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/error.hpp"
#include "workshop/class/journal.hpp"
#include "workshop/learner/gpu_kit.hpp"
#include "workshop/learner/own_copies.hpp"
#include "workshop/learner/reference_copies.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {

namespace fs = std::filesystem;

Workspace::Workspace(const fs::path& folder) : folder_(fs::absolute(folder).lexically_normal()) {}

fs::path Workspace::file_of(const Case& exercise) const {
  return folder_ / exercise.name / broken_file_name;
}

bool Workspace::has_started(const Case& exercise) const { return is_present(file_of(exercise)); }

Progress Workspace::progress() const { return read_progress(progress_file()); }

const Case& Workspace::current(const Catalogue& catalogue) const {
  if (!catalogue.missing_folder.empty()) throw InputError(catalogue.missing_folder);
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
  const bool is_new = !has_started(exercise);
  const bool is_a_move = is_new || progress().current != exercise.name;
  update_progress(progress_file(), [&](Progress& state) {
    follow_own_copies(exercise, folder_ / exercise.name, state.cases[exercise.name]);
    state.current = exercise.name;
  });
  if (is_a_move) note_in_journal(folder_, {Deed::Kind::start, exercise.name});
  try {
    update_progress(progress_file(), [&](Progress& state) {
      CopyHashes& hashes = state.cases[exercise.name].copy_hashes;
      ReferenceCopies(exercise, folder_ / exercise.name).follow(hashes);
      update_gpu_kit(exercise, folder_ / exercise.name, hashes, EditedCopies::stay);
    });
  } catch (const EnvironmentError&) {
    // No check needs these copies, so a workspace that has become read-only can do without.
    if (is_new) throw;
  }
}

std::vector<fs::path> Workspace::reset(const Case& exercise) const {
  std::vector<fs::path> backups;
  update_progress(progress_file(), [&](Progress& state) {
    const fs::path file = file_of(exercise);
    CaseProgress& entry = state.cases[exercise.name];
    ReferenceCopies(exercise, file.parent_path()).restore(entry.copy_hashes);
    update_gpu_kit(exercise, file.parent_path(), entry.copy_hashes, EditedCopies::go_to_backups);
    backups = restore_own_copies(exercise, file.parent_path(), entry);
    entry = {.original_hash = entry.original_hash,
             .resets = entry.resets + 1,
             .copy_hashes = entry.copy_hashes};
    state.current = exercise.name;
  });
  note_in_journal(folder_, {Deed::Kind::reset, exercise.name});
  return backups;
}

int Workspace::take_hint(const Case& exercise, int available) const {
  int taken = 0;
  update_progress(progress_file(), [&](Progress& state) {
    int& count = state.cases[exercise.name].hints_taken;
    taken = count = std::min(count + 1, available);
  });
  note_in_journal(folder_, {.kind = Deed::Kind::hint, .case_name = exercise.name, .hints = taken});
  return taken;
}

void Workspace::record_claim(const Case& exercise, evidence::CauseClaim claim) const {
  update_progress(progress_file(), [&](Progress& state) {
    std::vector<evidence::CauseClaim>& claims = state.cases[exercise.name].claims;
    const auto earlier = std::find_if(claims.begin(), claims.end(), [&](const auto& other) {
      return other.line == claim.line && other.file == claim.file;
    });
    if (earlier != claims.end()) {
      if (claim.because.empty()) claim.because = earlier->because;
      claims.erase(earlier);
    }
    if (claims.size() == most_claims) claims.erase(claims.begin());
    claims.push_back(claim);
  });
  note_in_journal(folder_,
                  {.kind = Deed::Kind::diagnosis, .case_name = exercise.name, .claim = claim});
}

void Workspace::reveal(const Case& exercise) const {
  update_progress(progress_file(),
                  [&](Progress& state) { state.cases[exercise.name].revealed = true; });
  Deed deed{Deed::Kind::reveal, exercise.name};
  if (progress().of(exercise.name).solved) deed.verdict = evidence::Verdict::pass;
  note_in_journal(folder_, deed);
}

bool Workspace::is_lesson_due(const Case& exercise, const Catalogue& catalogue) const {
  return !has_started(exercise) &&
         !progress().lessons_read.contains(catalogue.module_of(exercise).name);
}

void Workspace::mark_lesson_read(const std::string& name) const {
  update_progress(progress_file(), [&](Progress& state) { state.lessons_read.insert(name); });
}

bool Workspace::mark_solved(const Case& exercise, const Progress& before_check) const {
  bool counts = false;
  update_progress(progress_file(), [&](Progress& state) {
    CaseProgress& entry = state.cases[exercise.name];
    counts = entry.resets == before_check.of(exercise.name).resets;
    entry.solved |= counts;
  });
  return counts;
}

std::vector<std::string> Workspace::notices(const Case& exercise) const {
  std::vector<std::string> sentences;
  const Progress state = progress();
  if (!state.damage.empty()) sentences.push_back(state.damage);
  if (own_copies_are_outdated(exercise, state.of(exercise.name))) {
    sentences.emplace_back(
        "This case has been updated since you started it. Your file is as you left it; a reset "
        "gives you the new version, and keeps yours as a backup.");
  }
  const ReferenceCopies copies(exercise, folder_ / exercise.name);
  for (const std::string& header : copies.edited_headers(state.of(exercise.name).copy_hashes)) {
    sentences.push_back(
        fmt::format("Your {} differs from the case's, which is the one that a "
                    "check uses. Only {} {} yours to change.",
                    header, fmt::join(exercise.own_files(), ", "),
                    exercise.build.editable.empty() ? "is" : "are"));
  }
  return sentences;
}

}  // namespace casebook::workshop
