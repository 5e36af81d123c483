#pragma once

#include <string>
#include <vector>

namespace casebook::cli {

/// Runs the command that the words name, and returns its exit code.
int run_command_line(std::vector<std::string> words);

}  // namespace casebook::cli
