#include "simulator/checks/initialisation/value_use.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace casebook::simulator {
namespace {

bool only_moves_bits(const Instruction& instruction, std::size_t source) {
  constexpr std::array<std::string_view, 8> movers{"mov", "selp", "shfl", "prmt",
                                                   "bfe", "bfi",  "and",  "shr"};
  const std::string_view opcode = instruction.opcode();
  if (opcode == "st") return source != 0 || instruction.named != Instruction::Named::no;
  if (opcode == "cvt") return instruction.type.bytes < instruction.source_type.bytes;
  return std::find(movers.begin(), movers.end(), opcode) != movers.end();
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
