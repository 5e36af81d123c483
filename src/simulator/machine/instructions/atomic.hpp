#pragma once

#include <cstdint>

#include "simulator/machine/instruction.hpp"

namespace casebook::simulator {

/// What an atomic leaves in memory, given what was there and its operands.
std::uint64_t atomic_result(const Instruction& instruction, evidence::Space space,
                            std::uint64_t old, std::uint64_t b, std::uint64_t c);

/// The commonest atomic by far.
inline bool is_integer_sum(const Instruction& instruction) {
  return instruction.update == AtomicUpdate::add && instruction.type.is_integer() &&
         instruction.type.bytes >= 4;
}

}  // namespace casebook::simulator
