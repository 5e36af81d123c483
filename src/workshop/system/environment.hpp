#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace casebook::workshop {

/// Empty if it is not set.
std::string environment_variable(const char* name);

/// Every variable, as NAME=VALUE.
std::vector<std::string> environment_entries();

/// Looks in PATH as a shell does, unless the name has a slash. The result is absolute.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Whether X11 or Wayland is at hand.
bool has_display();

}  // namespace casebook::workshop
