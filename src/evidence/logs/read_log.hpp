#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "evidence/run.hpp"

namespace casebook::evidence {

inline constexpr std::size_t max_log_bytes = std::size_t{2} << 30;
inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// Reads a sanitizer's text or XML, cuda-gdb's report of an exception, the lines of a failed
/// `assert`, or the simulator's JSON Lines, told apart by their content.
/// A cut-off log gives what it has. Throws InputError if there is no tool's output in it (an empty
/// log has none), or if it passes a limit.
Run read_log(std::string bytes);

/// The same from a file, or from standard input for `-`. Errors name the file.
Run read_log_file(const std::filesystem::path& path);

}  // namespace casebook::evidence
