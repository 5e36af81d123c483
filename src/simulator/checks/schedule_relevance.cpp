#include "simulator/checks/schedule_relevance.hpp"

#include <algorithm>

#include "simulator/checks/places.hpp"
#include "simulator/checks/races/peek.hpp"
#include "simulator/machine/commuting_atomics.hpp"

namespace casebook::simulator {
namespace {

/// As in a kernel of Thrust's, but not in a functor that is inlined there.
bool is_library_code(const Function& kernel, const Instruction& instruction) {
  return is_librarys(kernel) &&
         std::ranges::all_of(kernel.frames_at(instruction), [](const evidence::Frame& frame) {
           return frame.line != 0 && is_librarys(frame);
         });
}

/// The race check lets a plain read peek at such an atomic's word, and what it sees depends on the
/// order. Beside a sum, that read is a race in any order.
bool may_peek(const Function& kernel) {
  const auto may_be_global = [](const Instruction& access) {
    return access.named == Instruction::Named::no &&
           (access.space == ptx::StateSpace::global || access.space == ptx::StateSpace::generic);
  };
  bool invites = false;
  bool loads = false;
  for (const Instruction& instruction : kernel.code) {
    if (!may_be_global(instruction)) continue;
    invites |= instruction.opcode == Opcode::atomic &&
               races::invites_a_peek(instruction.update, evidence::Space::global);
    loads |= instruction.opcode == Opcode::load;
  }
  return invites && loads;
}

bool depends_on_order(const Function& function) {
  // Of any other function, the caller is not known.
  const bool atomics_commute =
      function.is_kernel && has_only_commuting_atomics(function) && !may_peek(function);
  return std::ranges::any_of(function.code, [&](const Instruction& instruction) {
    if (!reveals_order(instruction)) return false;
    if (instruction.opcode == Opcode::atomic && atomics_commute) return false;
    return !function.is_kernel || !is_library_code(function, instruction);
  });
}

}  // namespace

bool schedule_can_matter(const Machine& machine) {
  return std::ranges::any_of(machine.decoded_functions,
                             [](const Function* function) { return depends_on_order(*function); });
}

}  // namespace casebook::simulator
