#include "cli/export_guard.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "evidence/pack/layout.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/case.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code error;
  return fs::is_regular_file(one, error) && fs::equivalent(one, other, error);
}

/// False also for a missing or empty file, and for an earlier export.
bool holds_someones_work(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  std::array<char, 4096> bytes{};
  std::ifstream stream(file, std::ios::binary);
  stream.read(bytes.data(), bytes.size());
  const std::string_view start(bytes.data(), static_cast<std::size_t>(stream.gcount()));
  const bool is_export = start.starts_with("<!doctype html>") ||
                         (start.starts_with("# ") && contains(start, "\n\nEvidence from: ")) ||
                         (start.starts_with('{') && contains(start, "sarif-2.1.0"));
  return !stream.is_open() || (!start.empty() && !is_export);
}

/// As in "a part of the pack crash"; empty if the file may be written.
std::string keeper_of(const fs::path& file, const fs::path& workspace) {
  const bool has_work = holds_someones_work(file);
  fs::path within = file.filename();
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       within = folder.filename() / within, folder = folder.parent_path()) {
    const fs::path top = *within.begin();
    const auto depth = std::distance(within.begin(), within.end());
    if (workshop::is_present(folder / evidence::manifest_file) &&
        (has_work || top == evidence::notes_file || top == evidence::runs_folder ||
         top == evidence::sources_folder)) {
      return "a part of the pack " + folder.string();
    }
    if (has_work && workshop::is_present(folder / "case.toml")) {
      return "a part of the case " + folder.filename().string();
    }
    std::error_code error;
    const bool is_workspace = fs::equivalent(folder, workspace, error) ||
                              (depth <= 2 && workshop::is_present(folder / "progress.json"));
    if (is_workspace &&
        (has_work || top == "progress.json" || file.filename() == workshop::broken_file_name ||
         workshop::is_header(file))) {
      return "a learner's file, in the workspace " + folder.string();
    }
  }
  return {};
}

[[noreturn]] void refuse_output(const fs::path& output, std::string_view what) {
  throw InputError(fmt::format("{} is {}, and an export would overwrite it. Give -o another name",
                               output.string(), what));
}

}  // namespace

void refuse_to_overwrite(const fs::path& output, const fs::path& input, const fs::path& workspace) {
  if (output.empty() || output == "-" || output == "/dev/stdout") return;
  if (is_same_file(output, input == "-" ? "/dev/stdin" : input)) {
    refuse_output(output, "this export's own input");
  }
  std::error_code error;
  const std::string keeper =
      keeper_of(fs::weakly_canonical(fs::absolute(output), error), workspace);
  if (!keeper.empty()) refuse_output(output, keeper);
}

void refuse_to_overwrite(const fs::path& output, const evidence::Pack& pack,
                         const fs::path& source_root) {
  for (const evidence::SourceFile& source : pack.sources) {
    if (is_same_file(output, source_root / source.name)) {
      refuse_output(output, "a source that this export shows");
    }
  }
}

}  // namespace casebook::cli
