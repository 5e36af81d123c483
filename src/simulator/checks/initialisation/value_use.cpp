#include "simulator/checks/initialisation/value_use.hpp"

namespace casebook::simulator {
namespace {

bool only_moves_bits(const Instruction& instruction, std::size_t source) {
  switch (instruction.opcode) {
    case Opcode::move:
    case Opcode::select:
    case Opcode::shuffle:
    case Opcode::rearrange_bits:
    case Opcode::bit_and:
    case Opcode::shift_right:
      return true;
    case Opcode::store:
      return !instruction.is_address(source);
    case Opcode::convert:
      return instruction.type.bytes < instruction.source_type.bytes;
    default:
      return false;
  }
}

}  // namespace

ValueUse use_of(const Function& function, Operand value) {
  ValueUse use = ValueUse::none;
  for (const Instruction& instruction : function.code) {
    const std::span<const Operand> sources = instruction.sources();
    for (std::size_t index = 0; index < sources.size(); ++index) {
      if (sources[index].bank != value.bank || sources[index].offset != value.offset) continue;
      if (!only_moves_bits(instruction, index)) return ValueUse::computed;
      use = ValueUse::moved;
    }
  }
  return use;
}

}  // namespace casebook::simulator
