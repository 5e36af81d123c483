#include "workshop/system/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "support/text.hpp"

namespace casebook::workshop {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> environment_entries() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  std::istringstream folders(contains(name, "/") ? "." : environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(file);
    }
  }
  return std::nullopt;
}

bool has_display() {
  return !environment_variable("DISPLAY").empty() ||
         !environment_variable("WAYLAND_DISPLAY").empty();
}

}  // namespace casebook::workshop
