#include "simulator/checks/races/value_routes.hpp"

namespace casebook::simulator::races {
namespace {

/// Whether a kernel's generic address may be one of shared or local memory, as under -G.
bool may_stay_in_the_block(const Function& kernel, Operand address) {
  RegisterSet pointers(kernel);
  for (const Instruction& instruction : kernel.code) {
    const bool makes_one = instruction.opcode == Opcode::convert_address &&
                           (instruction.space == ptx::StateSpace::shared ||
                            instruction.space == ptx::StateSpace::local);
    if (makes_one || fetches_a_result(instruction)) pointers.add(instruction.destinations());
  }
  pointers.spread(kernel.code);
  return pointers.has(address) || address.bank != Operand::Bank::registers;
}

}  // namespace

bool fetches_a_result(const Instruction& instruction) {
  return instruction.opcode == Opcode::load &&
         instruction.named == Instruction::Named::frame_parameter;
}

bool stores_a_result(const Function& function, const Instruction& store) {
  return store.named == Instruction::Named::frame_parameter &&
         std::any_of(function.results.begin(), function.results.end(), [&](ParameterSlot slot) {
           return store.displacement >= slot.offset && store.displacement < slot.offset + slot.size;
         });
}

bool goes_to_global_memory(const Function& function, const Instruction& store) {
  if (store.space != ptx::StateSpace::generic) return store.space == ptx::StateSpace::global;
  if (!function.is_kernel) return store.is_volatile;
  return !may_stay_in_the_block(function, store.sources().front());
}

}  // namespace casebook::simulator::races
