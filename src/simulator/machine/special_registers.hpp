#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "simulator/machine/bank_bytes.hpp"
#include "simulator/machine/instruction.hpp"

namespace casebook::simulator {

/// The operand for a name such as `%tid.x`. The clocks are not among them, since they change.
std::optional<Operand> special_register(std::string_view name);

/// A warp's bank of special registers, but for the block's index.
BankBytes make_special_registers(const Warp& warp);
/// Whether the operand is one of those that change from block to block.
bool is_block_index(Operand operand);
/// For one of those: 0 for x, 1 for y, 2 for z.
unsigned block_axis(Operand operand);

/// Fills in the index of the block that the warp now belongs to.
void set_block_index(const Warp& warp);

}  // namespace casebook::simulator
