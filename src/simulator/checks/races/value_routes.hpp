#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "simulator/machine/function.hpp"

// The ways that a value can take through a function's code: registers, results and memory.
namespace casebook::simulator::races {

class RegisterSet {
 public:
  explicit RegisterSet(const Function& function) : members_(function.register_bytes / unit + 1) {}

  bool has(Operand operand) const {
    return operand.bank == Operand::Bank::registers && members_[operand.offset / unit];
  }
  bool has_any(std::span<const Operand> operands) const {
    return std::any_of(operands.begin(), operands.end(), [&](Operand one) { return has(one); });
  }
  /// Returns whether any is new.
  bool add(std::span<const Operand> operands) {
    bool grew = false;
    for (const Operand operand : operands) {
      if (operand.bank != Operand::Bank::registers || has(operand)) continue;
      members_[operand.offset / unit] = grew = true;
    }
    return grew;
  }
  /// Adds all that is computed from its members, on whichever path. Memory ends a chain.
  void spread(std::span<const Instruction> code) {
    for (bool grew = true; grew;) {
      grew = false;
      for (const Instruction& instruction : code) {
        if (instruction.effects.memory || !has_any(instruction.sources())) continue;
        grew |= add(instruction.destinations());
      }
    }
  }

 private:
  static constexpr std::size_t unit = sizeof(Lanes<std::uint32_t>);
  std::vector<bool> members_;
};

bool fetches_a_result(const Instruction& instruction);
bool stores_a_result(const Function& function, const Instruction& store);
/// False where the code does not show it.
bool goes_to_global_memory(const Function& function, const Instruction& store);

}  // namespace casebook::simulator::races
