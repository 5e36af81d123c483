#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simulator/machine/decoder.hpp"

namespace casebook::simulator {

/// Which of an opcode's types a row of a table is for: `add` has three rows, in three families.
enum class Domain : std::uint8_t { any, integer, floating, half };

/// All that the simulator knows of an instruction. The opcode settles its effects, and so what it
/// is to every check and to the trace.
struct OpcodeRow {
  using Decode = Handler (*)(Decoder&);

  /// A constructor, so that a row cannot leave a part out.
  constexpr OpcodeRow(const char* row_name, Domain row_domain, Opcode meaning, Decode decoding)
      : name(row_name), domain(row_domain), opcode(meaning), decode(decoding) {}

  /// With the modifiers that make it another instruction: "bar.warp" has its own row beside "bar".
  const char* name;
  Domain domain;
  Opcode opcode;
  Decode decode;
};

std::vector<const OpcodeRow*> all_opcode_rows();

/// The row with the longest name that fits the instruction, whose modifiers it takes. Throws
/// Unsupported if there is none.
const OpcodeRow& take_row(Decoder& decoder);

// One table for each family, in the file of that name.
std::span<const OpcodeRow> async_copy_opcodes();
std::span<const OpcodeRow> atomic_opcodes();
std::span<const OpcodeRow> barrier_opcodes();
std::span<const OpcodeRow> bit_opcodes();
std::span<const OpcodeRow> cache_opcodes();
std::span<const OpcodeRow> compare_opcodes();
std::span<const OpcodeRow> control_opcodes();
std::span<const OpcodeRow> convert_opcodes();
std::span<const OpcodeRow> float_opcodes();
std::span<const OpcodeRow> half_opcodes();
std::span<const OpcodeRow> integer_opcodes();
std::span<const OpcodeRow> load_store_opcodes();
std::span<const OpcodeRow> matrix_opcodes();
std::span<const OpcodeRow> mbarrier_opcodes();
std::span<const OpcodeRow> move_opcodes();
std::span<const OpcodeRow> packed_opcodes();
std::span<const OpcodeRow> warp_sync_opcodes();

}  // namespace casebook::simulator
