#include "workshop/learner/gpu_kit.hpp"

#include <map>
#include <string>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "workshop/learner/by_hand.hpp"
#include "workshop/system/folders.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::workshop {
namespace {

/// Each file's text, by its path in the workspace.
std::map<std::string, std::string> gpu_kit_of(const Case& exercise) {
  if (!is_present(exercise.repro_file())) return {};
  std::map<std::string, std::string> kit = {
      {"Makefile", makefile_for(exercise)},
      {exercise.repro_file().filename(), read_file(exercise.repro_file())}};
  for (const std::string& name : exercise.build.sources) {
    kit[name] = read_file(exercise.folder / name);
  }
  for (const std::filesystem::path& header :
       harness_headers_for(exercise, Installation::locate().shipped_cases / harness_name)) {
    kit[harness_name / header.filename()] = read_file(header);
  }
  return kit;
}

}  // namespace

void update_gpu_kit(const Case& exercise, const std::filesystem::path& folder, CopyHashes& hashes,
                    EditedCopies edited) {
  using std::filesystem::file_type;
  for (const auto& [name, text] : gpu_kit_of(exercise)) {
    const std::filesystem::path copy = folder / name;
    std::error_code error;
    const file_type type = std::filesystem::symlink_status(copy, error).type();
    const bool is_absent = error == std::errc::no_such_file_or_directory;
    if (!is_absent && type != file_type::regular) continue;
    const std::string held = is_absent ? "" : read_file(copy);
    if (!is_absent && held != text) {
      const auto recorded = hashes.find(name);
      if (recorded == hashes.end()) continue;
      if (recorded->second != sha256_hex(held)) {
        if (edited == EditedCopies::stay) continue;
        back_up(copy);
      }
    }
    if (held != text) write_file(copy, text);
    hashes[name] = sha256_hex(text);
  }
}

}  // namespace casebook::workshop
