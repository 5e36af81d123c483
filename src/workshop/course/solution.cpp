#include "workshop/course/solution.hpp"

#include "workshop/system/folders.hpp"

namespace casebook::workshop {

std::vector<std::filesystem::path> patch_files(const Case& exercise, const std::string& folder) {
  std::vector<std::filesystem::path> files = entries_of(exercise.solution_folder / folder);
  std::erase_if(files, [](const auto& file) { return file.extension() != ".patch"; });
  return files;
}

}  // namespace casebook::workshop
