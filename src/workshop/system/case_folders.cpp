#include "workshop/system/case_folders.hpp"

#include <fmt/format.h>

#include <string>
#include <system_error>

#include "support/error.hpp"
#include "support/files.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

// Each holds one path and a newline. JSON and TOML cannot hold every path.
constexpr const char* cases_note = ".cases";
constexpr const char* more_cases_note = ".more-cases";
constexpr std::size_t most_note_bytes = 1 << 20;

std::filesystem::path noted_folder(const std::filesystem::path& note) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(note, ignored)) return {};
  std::string text = read_file(note, most_note_bytes);
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

void note_folder(const std::filesystem::path& note, const std::filesystem::path& folder) {
  if (noted_folder(note) == folder) return;
  if (!folder.empty()) return write_file(note, folder.string() + '\n');
  std::error_code error;
  std::filesystem::remove(note, error);
  if (!error) return;
  throw EnvironmentError(fmt::format("cannot remove {}: {}", note.string(), error.message()));
}

}  // namespace

CaseFolders CaseFolders::chosen(const std::filesystem::path& workspace,
                                const std::filesystem::path& shipped) {
  const std::string named = environment_variable(cases_variable);
  const std::string named_more = environment_variable(more_cases_variable);
  if (named.empty() && named_more.empty()) {
    CaseFolders noted{noted_folder(workspace / cases_note),
                      noted_folder(workspace / more_cases_note)};
    noted.is_remembered = !noted.cases.empty() || !noted.more.empty();
    return noted;
  }
  CaseFolders folders;
  if (!named.empty() && (named != "shipped" || is_present(named))) {
    folders.cases = resolved_folder(named);
  }
  // Its path is never stored, so that a workspace outlives the installation that began it.
  if (folders.cases == shipped) folders.cases.clear();
  if (!named_more.empty()) folders.more = resolved_folder(named_more);
  return folders;
}

void CaseFolders::remember_in(const std::filesystem::path& workspace) const {
  note_folder(workspace / cases_note, cases);
  note_folder(workspace / more_cases_note, more);
}

}  // namespace casebook::workshop
