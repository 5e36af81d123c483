#include "simulator/recorder/plan_assignments.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace casebook::simulator::recorder {
namespace {

/// -G writes each register once, apart from those that join the values of several paths.
class Definitions {
 public:
  explicit Definitions(const Function& function) : code_(function.code) {
    for (std::uint32_t position = 0; position < code_.size(); ++position) {
      for (const Operand& written : code_[position].destinations())
        positions_[written.offset].push_back(position);
    }
  }

  const std::vector<std::uint32_t>& of(Operand operand) { return positions_[operand.offset]; }

  bool joins_paths(Operand operand) {
    return operand.bank == Operand::Bank::registers && of(operand).size() > 1;
  }

  /// Whether the instruction only passes on what the variable held, or an undefined value.
  bool carries(std::uint32_t position, const Home& home) {
    std::set<std::uint32_t> seen;
    return carries(position, home, seen);
  }

  static bool is_copy(const Instruction& instruction) {
    return instruction.opcode == Opcode::move && instruction.operand_count == 2;
  }

 private:
  bool carries(std::uint32_t position, const Home& home, std::set<std::uint32_t>& seen) {
    if (!seen.insert(position).second) return true;
    if (!is_copy(code_[position])) return false;
    const Operand source = code_[position].sources()[0];
    if (source.bank != Operand::Bank::registers || source.is_symbol) return false;
    const auto is_source = [&](Operand own) { return own.offset == source.offset; };
    if (std::ranges::any_of(home.registers, is_source)) return true;
    const bool is_joined = joins_paths(source) || joins_paths(code_[position].operands[0]);
    return is_joined && std::ranges::all_of(of(source), [&](std::uint32_t earlier) {
             return carries(earlier, home, seen);
           });
  }

  const std::vector<Instruction>& code_;
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> positions_;
};

std::uint32_t weight_of(const Instruction& instruction, const InstructionPlan& planned,
                        const FunctionPlan& plan) {
  constexpr std::uint32_t entry_bytes = 16;
  constexpr std::uint32_t offset_bytes = sizeof(std::int64_t);
  std::uint32_t weight = entry_bytes;
  for (const auto& [home, operand] : planned.sets) weight += warp_size * plan.homes[home].size;
  if (instruction.effects.memory && instruction.named == Instruction::Named::no)
    weight += warp_size * (offset_bytes + instruction.type.bytes * instruction.elements);
  if (instruction.effects.steers() || !planned.enters.empty()) weight += 4 * entry_bytes;
  return weight;
}

}  // namespace

void plan_assignments(const Function& function, FunctionPlan& plan) {
  Definitions definitions(function);
  for (Id id = 0; id < plan.homes.size(); ++id) {
    Home& home = plan.homes[id];
    // The debug information also lists one that the variable only flows into, as in `c ? x : 0`.
    std::erase_if(home.registers,
                  [&](Operand operand) { return definitions.joins_paths(operand); });
    std::set<std::uint32_t> done;
    for (const Operand operand : home.registers) {
      if (!done.insert(operand.offset).second) continue;
      for (const std::uint32_t position : definitions.of(operand)) {
        if (definitions.carries(position, home)) continue;
        if (position >= plan.bodies[home.body].begin) {
          plan.instructions[position].sets.emplace_back(id, operand);
        } else if (!home.given) {
          home.given = operand;
        }
      }
    }
  }
  for (std::size_t position = 0; position < function.code.size(); ++position) {
    const Instruction& instruction = function.code[position];
    InstructionPlan& planned = plan.instructions[position];
    planned.weight = weight_of(instruction, planned, plan);
    planned.is_silent = planned.sets.empty() && Definitions::is_copy(instruction) &&
                        (definitions.joins_paths(instruction.operands[0]) ||
                         definitions.joins_paths(instruction.operands[1]));
  }
}

void plan_constants(FunctionPlan& plan) {
  for (Id id = 0; id < plan.homes.size(); ++id) {
    const Home& home = plan.homes[id];
    const auto has_in_sight = [&](const InstructionPlan& planned) {
      return !planned.is_silent && planned.place.body == home.body &&
             planned.place.line.number >= home.declared.number;
    };
    for (const Home::Constant& constant : home.constants) {
      const auto first = plan.instructions.begin();
      const auto setter =
          constant.from && *constant.from > home.scope_begin
              ? first + (*constant.from - 1)
              : std::find_if(first + home.scope_begin, plan.instructions.end(), has_in_sight);
      if (setter != plan.instructions.end()) setter->sets_constants.emplace_back(id, constant.bits);
    }
  }
}

}  // namespace casebook::simulator::recorder
