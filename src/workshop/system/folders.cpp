#include "workshop/system/folders.hpp"

#include <algorithm>

namespace casebook::workshop {

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder, ignored),
                                             std::filesystem::directory_iterator());
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace casebook::workshop
