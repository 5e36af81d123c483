#include "workshop/class/submissions.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iterator>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "workshop/class/bundle.hpp"
#include "workshop/class/entry.hpp"
#include "workshop/class/zip.hpp"
#include "workshop/learner/workspace.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

namespace fs = std::filesystem;

constexpr const char* progress_file_name = "progress.json";

std::string refusal_of(const fs::path& path, int rights) {
  if (access(path.c_str(), rights) == 0) return "";
  const int cause = errno;
  if (cause == ENOENT || cause == ENOTDIR) return "";
  return fmt::format("cannot read {}: {}", path.string(), std::strerror(cause));
}

/// A zip from macOS has a folder of metadata.
bool is_clutter(const fs::path& name) {
  return name.string().starts_with('.') || name == "__MACOSX";
}

/// Also what may be one, behind a link that we cannot follow.
bool may_be_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error) || error == std::errc::permission_denied;
}

bool is_workspace(const fs::path& folder) {
  const auto is_a_copy = [](const fs::path& inner) {
    return is_present(inner / broken_file_name) && !is_present(inner / "case.toml");
  };
  return is_present(folder / progress_file_name) ||
         std::ranges::any_of(entries_of(folder), is_a_copy);
}

/// The folder itself, or the workspace under its usual name in it. An unreadable one counts too.
std::optional<Submission> workspace_at(const std::string& name, const fs::path& folder) {
  fs::path place = folder;
  for (const char* usual : {"casebook-work", "work"}) {
    if (may_be_folder(folder / usual) && access(folder.c_str(), X_OK) == 0) place = folder / usual;
  }
  std::string trouble = refusal_of(place, R_OK | X_OK);
  if (trouble.empty() && !is_workspace(place)) return std::nullopt;
  return Submission{name, place, std::move(trouble)};
}

bool is_graded_file(const fs::path& path) {
  const fs::path name = path.filename();
  return std::none_of(path.begin(), path.end(), is_clutter) &&
         (is_learners_source(path) || name == progress_file_name || name == journal_file_name ||
          name == "case.toml");
}

bool is_small_file(const fs::path& file) {
  std::error_code error;
  return fs::is_regular_file(file, error) && fs::file_size(file, error) <= most_journal_bytes;
}

}  // namespace

std::string Submission::trouble_with(const Case& exercise) const {
  return trouble.empty() ? refusal_of(Workspace(workspace).file_of(exercise), R_OK) : trouble;
}

std::vector<SolutionRead> Submission::solutions_read(std::span<const Case* const> cases) const {
  std::vector<Deed> journal;
  Progress progress;
  try {
    const fs::path journal_file = workspace / journal_file_name;
    const fs::path progress_file = workspace / progress_file_name;
    if (is_small_file(journal_file)) journal = parse_journal(read_file(journal_file));
    if (is_small_file(progress_file)) progress = read_progress(progress_file);
  } catch (const InputError&) {
    progress = {};  // The code is graded all the same.
  }
  std::vector<SolutionRead> answers;
  answers.reserve(cases.size());
  for (const Case* exercise : cases) {
    SolutionRead& answer = answers.emplace_back(solution_read(journal, exercise->name));
    const CaseProgress state = progress.of(exercise->name);
    if (answer == SolutionRead::never && state.revealed) {
      answer = state.solved ? SolutionRead::at_some_time : SolutionRead::first;
    }
  }
  return answers;
}

Submissions::Submissions(const fs::path& folder) {
  if (const std::string trouble = refusal_of(folder, R_OK | X_OK); !trouble.empty()) {
    throw InputError(trouble);
  }
  for (const fs::path& entry : entries_of(folder)) {
    if (is_clutter(entry.filename())) continue;
    std::vector<Submission> found;
    if (may_be_folder(entry)) {
      found = in_folder(name_in(entry.filename().string()), entry);
    } else if (has_zip_extension(entry)) {
      const bool has_namesake = is_present(folder / entry.stem());
      found = in_zip(name_in((has_namesake ? entry.filename() : entry.stem()).string()), entry);
    }
    std::ranges::move(found, std::back_inserter(all_));
  }
  std::ranges::stable_sort(all_, {}, &Submission::name);
}

std::vector<Submission> Submissions::in_folder(const std::string& name, const fs::path& folder) {
  if (std::optional<Submission> own = workspace_at(name, folder)) return {std::move(*own)};
  std::vector<Submission> found;
  for (const fs::path& entry : entries_of(folder)) {
    if (is_clutter(entry.filename())) continue;
    const std::string inner_name = fmt::format("{}/{}", name, entry.filename().string());
    if (may_be_folder(entry)) {
      if (auto inner = workspace_at(inner_name, entry)) found.push_back(std::move(*inner));
    } else if (has_zip_extension(entry)) {
      // No zip is unpacked from a zip, so this goes no deeper.
      std::ranges::move(in_zip(inner_name, entry), std::back_inserter(found));
    }
  }
  if (found.empty()) return {{name, folder}};
  if (found.size() == 1) found.front().name = name;
  return found;
}

std::vector<Submission> Submissions::in_zip(const std::string& name, const fs::path& zip) {
  if (!unpacked_) unpacked_.emplace();
  const fs::path folder = unpacked_->path() / std::to_string(++zip_count_);
  try {
    for (const auto& [path, bytes] : read_zip(zip, is_graded_file)) {
      write_file(folder / path, bytes);
    }
  } catch (const InputError& error) {
    return {{name, folder, error.what()}};
  } catch (const EnvironmentError& error) {
    // With room on the disk, the zip is at fault: it has a file and a folder of one name, say.
    require_free_space(unpacked_->path());
    return {{name, folder, fmt::format("cannot unpack {}: {}", zip.string(), error.what())}};
  }
  return in_folder(name, folder);
}

}  // namespace casebook::workshop
