#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "simulator/machine/decoder.hpp"

namespace casebook::simulator {

/// Which of an opcode's types a row of a table is for: `add` has three rows, in three families.
enum class Domain : std::uint8_t { any, integer, floating, half };

struct Opcode {
  std::string_view name;
  Domain domain;
  Handler (*decode)(Decoder&);
};

/// `type` is the last in the mnemonic. Null if the simulator lacks the opcode.
const Opcode* find_opcode(std::string_view name, std::optional<ptx::Type> type);

// One table for each family, in the file of that name.
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> barrier_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> compare_opcodes();
std::span<const Opcode> control_opcodes();
std::span<const Opcode> convert_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> half_opcodes();
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> load_store_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> packed_opcodes();
std::span<const Opcode> warp_sync_opcodes();

}  // namespace casebook::simulator
