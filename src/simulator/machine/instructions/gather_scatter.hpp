#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "simulator/machine/instructions/lanewise.hpp"

// The bytes of a load or a store, between a warp's registers and `bytes_of(lane)`.
namespace casebook::simulator {

/// Whether lanes that lie side by side in memory have the layout of the register `data`.
template <typename T>
bool has_layout_of_memory(const Instruction& instruction, Operand data) {
  return sizeof(T) >= 4 && instruction.elements == 1 && data.bytes == sizeof(T);
}

/// Loads a T for every lane from `bytes_of(lane)`, and extends it as far as the register needs.
template <typename T, typename Register, typename BytesOf>
void gather_into(const Warp& warp, Operand destination, LaneMask lanes, std::size_t offset,
                 BytesOf bytes_of) {
  Lanes<Register> result;
  // Unrolled, the values are put together in vector registers. Stored one by one, they would stall
  // the wide loads that follow.
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    T value;
    std::memcpy(&value, bytes_of(lane) + offset, sizeof(T));
    result[lane] = static_cast<Register>(value);  // NOLINT(bugprone-signed-char-misuse): ld.s8
  }
  commit(warp, destination, result, lanes);
}

template <typename T, typename BytesOf>
void gather(const Warp& warp, const Instruction& instruction, LaneMask lanes, BytesOf bytes_of) {
  for (std::size_t element = 0; element < instruction.elements; ++element) {
    const Operand destination = instruction.operands[element];
    if (sizeof(T) == 8 || destination.is_wide()) {
      gather_into<T, std::uint64_t>(warp, destination, lanes, element * sizeof(T), bytes_of);
    } else {
      gather_into<T, std::uint32_t>(warp, destination, lanes, element * sizeof(T), bytes_of);
    }
  }
}

template <typename T, typename BytesOf>
void scatter(const Warp& warp, const Instruction& instruction, LaneMask lanes, BytesOf bytes_of) {
  const std::span<const Operand> values = instruction.stored_values();
  for (std::size_t element = 0; element < values.size(); ++element) {
    const std::byte* value = warp.values<std::byte>(values[element]);
    const std::size_t stride = values[element].is_wide() ? 8 : 4;
    const auto store = [&](unsigned lane) {
      std::memcpy(bytes_of(lane) + element * sizeof(T), value + lane * stride, sizeof(T));
    };
    if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < warp_size; ++lane) store(lane);
    } else {
      for (const unsigned lane : EachLane{lanes}) store(lane);
    }
  }
}

}  // namespace casebook::simulator
