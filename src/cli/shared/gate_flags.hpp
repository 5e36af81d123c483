#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace casebook::cli {

struct GateFlags {
  std::vector<std::string> fail_on;
  std::optional<std::filesystem::path> suppressions;
};

}  // namespace casebook::cli
