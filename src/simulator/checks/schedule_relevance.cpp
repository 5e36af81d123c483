#include "simulator/checks/schedule_relevance.hpp"

#include <algorithm>

#include "simulator/checks/places.hpp"
#include "simulator/machine/commuting_atomics.hpp"

namespace casebook::simulator {
namespace {

/// As in a kernel of Thrust's, but not in a functor that is inlined there.
bool is_library_code(const Function& kernel, const Instruction& instruction) {
  return std::ranges::all_of(kernel.frames_at(instruction), [](const evidence::Frame& frame) {
    return frame.line != 0 && program_judge().role(frame) == evidence::FrameRole::library;
  });
}

bool depends_on_order(const Function& function) {
  // Of any other function, the caller is not known.
  const bool atomics_commute = function.is_kernel && has_only_commuting_atomics(function);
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
