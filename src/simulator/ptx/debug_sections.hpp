#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace casebook::ptx {

struct Module;

/// The DWARF of a -G build, assembled. In place of its address, a label or a variable has one more
/// than its position in `symbols` in the upper 32 bits.
struct DebugSections {
  std::map<std::string_view, std::string> bytes;  ///< by name, as in ".debug_info"
  std::vector<std::string_view> symbols;
};

/// Throws SyntaxError.
DebugSections assemble_debug_sections(const Module& module);

}  // namespace casebook::ptx
