#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "simulator/machine/module.hpp"
#include "simulator/ptx/debug_sections.hpp"

// What the names in a -G build's debug information stand for in the machine.
namespace casebook::simulator {

/// Empty for an optimised build. Throws Unsupported.
ptx::DebugSections debug_sections(const Module& module);

/// By the numbers that `.loc` and DWARF use.
const std::map<int, std::string>& source_files(const Module& module);

struct FunctionNames {
  std::unordered_map<std::string_view, std::uint32_t> labels;  ///< positions in its code
  std::unordered_map<std::string_view, Operand> registers;     ///< those that it writes
  /// Offsets from Activation::locals: of its local variables, and of a device function's
  /// parameters, which follow them.
  std::unordered_map<std::string_view, std::uint32_t> in_frame;
  std::unordered_map<std::string_view, std::uint32_t> kernel_parameters;
};

/// The function must be decoded.
FunctionNames names_in(const Function& function);

/// The generic address of a shared, global or constant variable, if any code has used it.
std::optional<std::uint64_t> static_address(const Module& module, std::string_view symbol);

}  // namespace casebook::simulator
