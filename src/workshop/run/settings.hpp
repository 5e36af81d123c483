#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "evidence/names.hpp"

namespace casebook::workshop {

/// In the order to run them: the last three assume that memcheck is clean.
inline constexpr std::array sanitizer_tools = {evidence::Tool::memcheck, evidence::Tool::racecheck,
                                               evidence::Tool::initcheck,
                                               evidence::Tool::synccheck};

inline std::optional<evidence::Tool> sanitizer_tool_named(std::string_view name) {
  for (const evidence::Tool tool : sanitizer_tools) {
    if (evidence::name_of(tool) == name) return tool;
  }
  return std::nullopt;
}

/// The simulator runs just this block of this kernel, and other launches whole.
struct SingleBlock {
  std::string kernel;
  evidence::Index3 block{};
};

}  // namespace casebook::workshop
