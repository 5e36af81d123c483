#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "simulator/machine/function.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator::races {

/// What code does with a value that it reads. This tells a flag from data, which PTX spells alike.
enum class ReadUse : std::uint8_t {
  unused,
  data,      ///< computed with, or stored
  tested,    ///< it decides a branch or an address, or is handed on where it might
  retested,  ///< the same, and a loop reads that one address again and again
  looped,    ///< it decides, or might, whether the loop that reads it goes on
  polled,    ///< it does, and each round reads the same address
};

/// An instruction, and the function that holds it.
using CodePlace = std::pair<const Function*, const Instruction*>;

/// The instruction of that call, and then the calls that led to it.
std::vector<CodePlace> calls_of(const Instruction& instruction, const Activation& innermost);

/// `calls` starts with a load or an atomic, and goes on with the calls that led to it.
ReadUse use_of_read(std::span<const CodePlace> calls);

}  // namespace casebook::simulator::races
