#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/machine/debug_names.hpp"
#include "simulator/recorder/die.hpp"
#include "simulator/recorder/lines.hpp"

struct Elf;

namespace casebook::simulator::recorder {

/// The DWARF of one source file. It is empty unless that was built with -G.
class DebugInfo {
 public:
  /// Throws Unsupported.
  DebugInfo(const Module& module, Lines& lines);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;

  const Module& module() const { return module_; }
  std::optional<Die> function(const FunctionNames& names) const;
  /// Those outside any function.
  const std::vector<Die>& variables() const { return variables_; }

  /// An address is a label or a PTX variable, and an offset from it.
  std::string_view symbol(std::uint64_t address) const;
  static std::uint32_t offset(std::uint64_t address) { return static_cast<std::uint32_t>(address); }

  Line declaration(const Die& die) const;
  Line call_site(const Die& die) const;

 private:
  void index(const Die& parent, bool is_in_function);
  Line line_of(const Die& die, unsigned file_attribute, unsigned line_attribute) const;

  const Module& module_;
  Lines& lines_;
  std::vector<std::string_view> symbols_;
  std::string image_;
  std::shared_ptr<Elf> elf_;
  std::shared_ptr<Dwarf> dwarf_;
  std::unordered_map<std::string_view, Die> functions_;  ///< by their first labels
  std::vector<Die> variables_;
};

}  // namespace casebook::simulator::recorder
