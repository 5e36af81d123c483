#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/shared/context.hpp"

namespace casebook::cli {

struct ExamOptions {
  std::vector<std::string> case_names;
  std::filesystem::path output;
  int hints = 0;
};

int run_exam(const Context& context, const ExamOptions& options);

}  // namespace casebook::cli
