#include "simulator/machine/waiting_code.hpp"

#include <algorithm>
#include <span>

#include "simulator/machine/module.hpp"

namespace casebook::simulator {
namespace {

constexpr std::size_t longest_spin_loop = 8;

bool polls_global_memory(const Instruction& instruction) {
  return instruction.effects.reads_memory() && instruction.ordering != Ordering::weak &&
         instruction.space != ptx::StateSpace::shared;
}

bool has_waiting_code(const Function* function) {
  const std::span<const Instruction> code = function->code;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& instruction = code[at];
    if (instruction.opcode == Opcode::load && polls_global_memory(instruction)) return true;
    if (instruction.opcode != Opcode::branch || at - instruction.detail > longest_spin_loop)
      continue;
    const auto loop = code.subspan(instruction.detail, at - instruction.detail);
    if (std::any_of(loop.begin(), loop.end(), polls_global_memory)) return true;
  }
  return false;
}

}  // namespace

bool may_wait_on_memory(Function& kernel) {
  const std::vector<Function*> functions = reachable_functions(kernel);
  return std::any_of(functions.begin(), functions.end(), has_waiting_code);
}

}  // namespace casebook::simulator
