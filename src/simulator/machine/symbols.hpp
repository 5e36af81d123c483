#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "simulator/machine/function.hpp"
#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

/// Where a variable, a parameter or a function is: at `base` plus `displacement` within its space.
struct SymbolAddress {
  ptx::StateSpace space = ptx::StateSpace::generic;
  Operand base;
  std::int64_t displacement = 0;
};

/// Resolves the names in a function while it is decoded, and lays out its registers and its frame.
class Symbols {
 public:
  explicit Symbols(Function& function);

  Function& function() const { return function_; }

  /// A declared or a special register.
  std::optional<Operand> find_register(std::string_view name, std::uint32_t scope);
  std::optional<ParameterSlot> find_parameter(std::string_view name, std::uint32_t scope) const;
  bool is_kernel_parameter(std::string_view name, std::uint32_t scope) const;
  std::optional<SymbolAddress> find_address(std::string_view name, std::uint32_t scope);
  const ptx::Label* find_label(std::string_view name, std::uint32_t scope) const;

  Operand constant(std::uint64_t bits, std::uint8_t bytes);
  Operand new_register(std::uint8_t bytes);

 private:
  struct Declared {
    const ptx::Variable* variable = nullptr;
    ParameterSlot slot;
    bool of_kernel = false;
  };
  struct Names {
    std::unordered_map<std::string_view, Declared> variables;
    std::unordered_map<std::string_view, const ptx::Variable*> numbered_registers;
    std::unordered_map<std::string_view, const ptx::Label*> labels;
    std::unordered_map<std::string_view, Operand> registers_in_use;
  };

  void declare_signature();
  void declare_variables();
  const Declared* find_declared(std::string_view name, std::uint32_t scope) const;
  Operand shared_address(std::uint32_t slot);
  Operand frame_base();
  /// The first result that `find` gives in the scope or in one around it.
  template <typename Find>
  auto search(std::uint32_t scope, Find find) const;

  Function& function_;
  std::vector<Names> scopes_;
  std::map<std::pair<std::uint64_t, std::uint8_t>, Operand> constants_;
  std::map<std::uint32_t, Operand> shared_addresses_;  ///< by slot
};

}  // namespace casebook::simulator
