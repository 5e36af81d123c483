#pragma once

#include <filesystem>
#include <string>

#include "evidence/walkthrough/subject.hpp"

namespace casebook::cli {

struct ExportOptions {
  std::string format;            ///< html, markdown or sarif; if empty, by the output's extension
  std::filesystem::path output;  ///< empty or `-` is standard output
};

int run_export(const evidence::Subject& subject, const ExportOptions& options);

}  // namespace casebook::cli
