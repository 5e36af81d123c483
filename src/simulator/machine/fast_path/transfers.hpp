#pragma once

#include <cstddef>

#include "simulator/machine/fast_path/block_registers.hpp"
#include "simulator/machine/fast_path/reach.hpp"

// Each moves the bytes of a checked access between the lanes and the object at `storage`.
namespace casebook::simulator::fast_path {

void load_lanes(const BlockRegisters& registers, const Instruction& instruction, const Reach& reach,
                std::byte* storage);
void store_lanes(const BlockRegisters& registers, const Instruction& instruction,
                 const Reach& reach, std::byte* storage);
void update_lanes(const BlockRegisters& registers, const Instruction& instruction,
                  const Reach& reach, std::byte* storage, evidence::Space space);

}  // namespace casebook::simulator::fast_path
