#include "workshop/system/folders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"

namespace casebook::workshop {

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder, ignored),
                                             std::filesystem::directory_iterator());
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_header(const std::filesystem::path& file) {
  const std::filesystem::path extension = file.extension();
  return extension == ".hpp" || extension == ".h" || extension == ".cuh";
}

std::vector<std::filesystem::path> headers_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> headers = entries_of(folder);
  std::erase_if(headers, [](const std::filesystem::path& file) { return !is_header(file); });
  return headers;
}

std::string file_stamp(const std::filesystem::path& file) {
  std::error_code ignored;
  return fmt::format("{} {} {}", std::filesystem::weakly_canonical(file, ignored).string(),
                     std::filesystem::file_size(file, ignored),
                     std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
}

void require_free_space(const std::filesystem::path& folder) {
  std::error_code unknown;
  if (std::filesystem::space(folder, unknown).available > (1U << 20)) return;
  throw EnvironmentError(fmt::format("the disk that holds {} is full", folder.string()));
}

std::filesystem::path resolved_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::path path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder), error);
  if (error) path = std::filesystem::absolute(folder).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace casebook::workshop
