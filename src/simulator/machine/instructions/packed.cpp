// Arithmetic on the bytes or the halves of a word.
#include <algorithm>
#include <array>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

/// dp4a and dp2a. `detail` is the first byte of b that takes part.
template <unsigned terms>
void execute_dot_product(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const ptx::Type a_part{instruction.type.family, 4 / terms};
  const ptx::Type b_part{instruction.source_type.family, 1};
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t a = warp.read(instruction.operands[1], lane);
    const std::uint64_t b = warp.read(instruction.operands[2], lane) >> (8 * instruction.detail);
    std::uint64_t sum = warp.read(instruction.operands[3], lane);
    for (unsigned term = 0; term < terms; ++term) {
      sum += extend(a >> (8 * a_part.bytes * term), a_part) * extend(b >> (8 * term), b_part);
    }
    warp.write(instruction.operands[0], lane, sum);
  }
}

Handler bind_packed(Decoder& decoder, Handler handler) {
  decoder.destination(ptx::types::u32);
  for (int source = 0; source < 3; ++source) decoder.source(ptx::types::u32);
  return handler;
}

template <unsigned terms>
Handler decode_dot_product(Decoder& decoder) {
  if (terms == 2) decoder.instruction.detail = 2 * decoder.require_one_of({"lo", "hi"});
  decoder.take_type();
  decoder.take_type();
  return bind_packed(decoder, execute_dot_product<terms>);
}

template <unsigned part_bits, bool adds_up>
std::uint32_t packed_differences(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  std::uint32_t result = adds_up ? c : 0;
  for (unsigned shift = 0; shift < 32; shift += part_bits) {
    const std::uint32_t x = a >> shift & ((1U << part_bits) - 1);
    const std::uint32_t y = b >> shift & ((1U << part_bits) - 1);
    result += (std::max(x, y) - std::min(x, y)) << (adds_up ? 0 : shift);
  }
  return result;
}

/// The unsigned forms are the only video instructions that CUDA's SIMD intrinsics use.
template <unsigned part_bits>
Handler decode_packed_differences(Decoder& decoder) {
  for (int type = 0; type < 3; ++type) decoder.require(decoder.take_type() == ptx::types::u32);
  return bind_packed(decoder, decoder.take("add")
                                  ? Lanewise<packed_differences<part_bits, true>>::execute
                                  : Lanewise<packed_differences<part_bits, false>>::execute);
}

constexpr auto packed_table = std::to_array<OpcodeRow>({
    {"dp4a", Domain::integer, Opcode::compute, decode_dot_product<4>},
    {"dp2a", Domain::integer, Opcode::compute, decode_dot_product<2>},
    {"vabsdiff4", Domain::integer, Opcode::compute, decode_packed_differences<8>},
    {"vabsdiff2", Domain::integer, Opcode::compute, decode_packed_differences<16>},
});

}  // namespace

std::span<const OpcodeRow> packed_opcodes() { return packed_table; }

}  // namespace casebook::simulator
