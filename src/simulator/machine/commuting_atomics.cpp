#include "simulator/machine/commuting_atomics.hpp"

#include <algorithm>
#include <set>

namespace casebook::simulator {
namespace {

bool commutes_with(const Instruction& one, const Instruction& other) {
  using enum AtomicUpdate;
  if (one.update != other.update || !one.type.is_integer() || one.ordering != Ordering::relaxed)
    return false;
  if (one.update == minimum || one.update == maximum) return one.type == other.type;
  return one.update == add || one.update == bit_and || one.update == bit_or ||
         one.update == bit_xor;
}

}  // namespace

bool has_only_commuting_atomics(const Function& function) {
  const Instruction* first = nullptr;
  std::set<std::uint32_t> results;
  for (const Instruction& instruction : function.code) {
    if (instruction.opcode != Opcode::atomic) continue;
    if (first == nullptr) first = &instruction;
    if (!commutes_with(instruction, *first)) return false;
    for (const Operand result : instruction.destinations()) results.insert(result.offset);
  }
  const auto is_result = [&](Operand source) {
    return source.bank == Operand::Bank::registers && results.contains(source.offset);
  };
  return std::ranges::none_of(function.code, [&](const Instruction& instruction) {
    return std::ranges::any_of(instruction.sources(), is_result);
  });
}

}  // namespace casebook::simulator
