#include "simulator/machine/fast_path/plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "simulator/machine/commuting_atomics.hpp"
#include "simulator/machine/loops.hpp"
#include "simulator/machine/straight_code.hpp"

namespace casebook::simulator::fast_path {
namespace {

Step::Kind kind_of_access(const Instruction& instruction) {
  using enum Step::Kind;
  if (instruction.named != Instruction::Named::no || instruction.is_volatile ||
      instruction.space == ptx::StateSpace::local) {
    return unknown;
  }
  if (instruction.opcode != Opcode::atomic) {
    const bool is_load = instruction.opcode == Opcode::load;
    return instruction.ordering != Ordering::weak ? unknown : is_load ? load : store;
  }
  // The others make locks and flags, which only the race check can follow.
  const bool only_updates = instruction.ordering == Ordering::relaxed &&
                            instruction.update != AtomicUpdate::exchange &&
                            instruction.update != AtomicUpdate::compare_and_swap;
  return only_updates ? atomic : unknown;
}

Step::Kind kind_of(const Instruction& instruction) {
  using enum Step::Kind;
  if (is_computation(instruction)) return instruction.is_settled ? settled : compute;
  switch (instruction.opcode) {
    case Opcode::load:
    case Opcode::store:
    case Opcode::atomic:
      return kind_of_access(instruction);
    case Opcode::warp_barrier:
    case Opcode::shuffle:
    case Opcode::vote:
    case Opcode::match:
    case Opcode::reduce:
      return warp_meeting;
    case Opcode::barrier:
      return instruction.barrier.mode == BarrierForm::Mode::sync &&
                     !instruction.barrier.has_thread_count
                 ? barrier
                 : unknown;
    case Opcode::branch:
      return branch;
    case Opcode::return_to_caller:
    case Opcode::exit:
      return exit;
    default:
      return unknown;
  }
}

bool fills_register(ptx::Type type, Operand operand) {
  return type.is_integer() && type.bytes >= 4 && operand.is_wide() == (type.bytes == 8);
}

Step::Rule rule_of(const Instruction& instruction) {
  using enum Step::Rule;
  if (instruction.destination_count != 1 || instruction.sources().empty() ||
      instruction.saturates || instruction.reads_carry || instruction.writes_carry) {
    return none;
  }
  const Operand first = instruction.sources()[0];
  if (instruction.opcode == Opcode::move || instruction.opcode == Opcode::convert_address)
    return instruction.sources().size() == 1 ? copy : none;
  if (instruction.opcode == Opcode::compare) {
    const bool is_plain =
        instruction.sources().size() == 2 && instruction.comparison < Comparison::ordered;
    return is_plain && fills_register(instruction.source_type, first) ? order : none;
  }
  if (instruction.opcode == Opcode::convert) {
    return fills_register(instruction.type, instruction.operands[0]) &&
                   fills_register(instruction.source_type, first)
               ? resize
               : none;
  }
  if (!fills_register(instruction.type, first)) return none;
  switch (instruction.opcode) {
    case Opcode::add:
      return add;
    case Opcode::subtract:
      return subtract;
    case Opcode::negate:
      return negate;
    case Opcode::multiply:
    case Opcode::multiply_add:
      return instruction.product == ProductPart::high ? none : multiply;
    case Opcode::shift_left:
      return shift;
    default:
      return none;
  }
}

}  // namespace

Plan::Plan(const Function& kernel) : atomics_commute(has_only_commuting_atomics(kernel)) {
  std::map<std::pair<Operand::Bank, std::uint32_t>, std::uint32_t> numbers;
  const auto number_of = [&](Operand operand) {
    const auto [entry, is_new] = numbers.try_emplace({operand.bank, operand.offset},
                                                     static_cast<std::uint32_t>(operands.size()));
    if (is_new) operands.push_back(operand);
    return entry->second;
  };
  for (const Instruction& instruction : kernel.code) {
    const Handler execute = own_handler(kernel, instruction);
    Step& step = steps.emplace_back(Step{.instruction = &instruction,
                                         .execute = execute,
                                         .kind = kind_of(instruction),
                                         .rule = rule_of(instruction),
                                         .ends_round = execute != instruction.execute});
    if (instruction.guarded) step.guard = number_of(instruction.guard);
    if (step.kind == Step::Kind::unknown) continue;
    std::ranges::transform(instruction.all_operands(), step.values.begin(), number_of);
    if (step.kind != Step::Kind::store) continue;
    const auto shift = static_cast<unsigned>(std::countr_zero(instruction.access_size()));
    if (instruction.space != ptx::StateSpace::shared)
      global_cell_shift = std::min(global_cell_shift, shift);
    if (instruction.space != ptx::StateSpace::global)
      shared_cell_shift = std::min(shared_cell_shift, shift);
  }
}

}  // namespace casebook::simulator::fast_path
