#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace casebook {

/// Throws InputError with the path and the cause, and at once for a file larger than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit = SIZE_MAX);
std::string read_standard_input(std::size_t limit);

/// Replaces the file in one step, so that a crash or a full disk leaves the old one whole.
/// Creates missing folders. Throws EnvironmentError with the path and the cause.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A private folder that is removed with its contents.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace casebook
