#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workshop/system/descriptor.hpp"

namespace casebook::workshop {

/// A folder in which other users may write. It is held open and follows no link, so that whatever
/// they put there, nothing outside it is read or written, and no call waits on a pipe. Each name is
/// that of something directly in it. Reading throws InputError, and writing EnvironmentError.
class OpenFolder {
 public:
  /// The path itself may lead through links.
  explicit OpenFolder(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  struct stat status() const;
  /// In order.
  std::vector<std::string> names() const;
  /// Of a link itself. None if nothing has that name.
  std::optional<struct stat> status_of(const std::string& name) const;

  OpenFolder folder(const std::string& name) const;
  /// None if there is no such file.
  std::optional<std::string> read(const std::string& name, std::size_t limit) const;

  /// Makes it unless the name is taken, with just that mode, whatever the umask.
  void make_folder(const std::string& name, mode_t mode) const;
  /// In one step, and for all to read who can reach the folder.
  void write(const std::string& name, std::string_view bytes) const;
  /// With all that it holds.
  void remove(const std::string& name) const;

 private:
  OpenFolder(std::filesystem::path path, Descriptor descriptor);

  std::filesystem::path path_;
  Descriptor descriptor_;
};

}  // namespace casebook::workshop
