#pragma once

#include <cstdint>

#include "simulator/machine/function.hpp"
#include "simulator/machine/launch.hpp"

namespace casebook::simulator {

constexpr std::uint64_t align_up(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// Puts a variable at the end of a part of a frame, and moves that end past it.
inline ParameterSlot append_slot(std::uint32_t& end, const ptx::Variable& variable) {
  constexpr std::uint64_t max_frame_bytes = 512 * 1024;
  const std::uint64_t offset = align_up(end, variable.alignment);
  if (offset + variable.size > max_frame_bytes) throw Unsupported("a stack frame of over 512 KB");
  end = static_cast<std::uint32_t>(offset + variable.size);
  return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.size)};
}

}  // namespace casebook::simulator
