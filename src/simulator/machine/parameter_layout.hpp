#pragma once

#include <cstdint>

#include "simulator/machine/function.hpp"

namespace casebook::ptx {
struct Variable;
}  // namespace casebook::ptx

namespace casebook::simulator {

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// Puts a variable at the end of a part of a frame, and moves that end past it.
ParameterSlot append_slot(std::uint32_t& end, const ptx::Variable& variable);

}  // namespace casebook::simulator
