// Most instructions only compute, so nothing need be asked between them. Many compute the same in
// each block, from parameters and thread indices, and a warp's registers last from block to block.
#include "simulator/machine/straight_code.hpp"

#include <algorithm>
#include <vector>

#include "simulator/machine/loops.hpp"
#include "simulator/machine/special_registers.hpp"

namespace casebook::simulator {
namespace {

bool only_computes(const Function& function, const Instruction& instruction) {
  return is_computation(instruction) && !instruction.guarded &&
         own_handler(function, instruction) == instruction.execute;
}

void find_settled(Function& kernel) {
  const auto place = [](Operand operand) { return operand.offset / sizeof(Lanes<std::uint32_t>); };
  const std::size_t places = place({.offset = kernel.register_bytes}) + 1;
  std::vector<unsigned> writers(places);
  for (const Instruction& instruction : kernel.code) {
    for (const Operand destination : instruction.destinations()) {
      if (destination.bank == Operand::Bank::registers) ++writers[place(destination)];
    }
  }
  std::vector<bool> settled(places);
  const auto is_fixed = [&](Operand source) {
    return source.bank == Operand::Bank::registers ? settled[place(source)]
                                                   : !is_block_index(source);
  };
  const auto has_one_writer = [&](Operand destination) {
    return destination.bank == Operand::Bank::registers && writers[place(destination)] == 1;
  };
  for (Instruction& instruction : kernel.code) {
    instruction.is_settled = only_computes(kernel, instruction) && !instruction.reads_carry &&
                             !instruction.writes_carry &&
                             std::ranges::all_of(instruction.sources(), is_fixed) &&
                             std::ranges::all_of(instruction.destinations(), has_one_writer);
    if (!instruction.is_settled) continue;
    for (const Operand destination : instruction.destinations()) settled[place(destination)] = true;
  }
}

}  // namespace

bool is_computation(const Instruction& instruction) {
  const bool is_pure = Opcode::add <= instruction.opcode && instruction.opcode <= Opcode::compute;
  const bool reads_parameter = instruction.opcode == Opcode::load &&
                               instruction.named == Instruction::Named::kernel_parameter;
  return is_pure || reads_parameter;
}

void find_straight_code(Function& function) {
  if (function.is_kernel) find_settled(function);
  for (std::size_t index = function.code.size() - 1; index-- > 0;) {
    Instruction& instruction = function.code[index];
    const Instruction& next = function.code[index + 1];
    if (!only_computes(function, instruction) || next.rank != instruction.rank + 1) continue;
    instruction.straight_run = next.straight_run + 1;
    instruction.settled_run = instruction.is_settled ? next.settled_run + 1 : 0;
  }
}

void settle(Warp& warp, const Function& kernel) {
  for (const Instruction& instruction : kernel.code) {
    if (instruction.is_settled) instruction.execute(warp, instruction, all_lanes);
  }
}

}  // namespace casebook::simulator
