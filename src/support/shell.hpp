#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace casebook {

/// Relative, if it is below the current folder.
std::string shown_path(const std::filesystem::path& path);

/// As it is, or in quotes if a shell would take any of it for its own.
std::string shell_quoted(std::string_view word);

/// Both at once, and so that no program takes it for a flag.
std::string shell_word(const std::filesystem::path& path);

}  // namespace casebook
