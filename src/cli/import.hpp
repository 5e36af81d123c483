#pragma once

#include <filesystem>
#include <optional>

namespace casebook::cli {

struct ImportOptions {
  std::filesystem::path log;  ///< `-` is standard input
  std::optional<std::filesystem::path> source_root;
  std::filesystem::path output;
  bool force = false;
  bool json = false;
};

int run_import(const ImportOptions& options);

}  // namespace casebook::cli
