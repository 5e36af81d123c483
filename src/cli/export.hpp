#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "evidence/walkthrough/subject.hpp"

namespace casebook::cli {

struct ExportOptions {
  std::string format;            ///< html, markdown or sarif; if empty, by the output's extension
  std::filesystem::path output;  ///< empty or `-` is standard output
  std::optional<std::filesystem::path> source_root;  ///< paths in SARIF are relative to it
};

int run_export(const evidence::Subject& subject, const ExportOptions& options);

}  // namespace casebook::cli
