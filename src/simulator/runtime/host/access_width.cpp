#include "simulator/runtime/host/access_width.hpp"

namespace casebook::simulator {
namespace {

/// In the order in which VEX and EVEX number them.
enum class SimdPrefix : std::uint8_t { none, x66, xf3, xf2 };

/// For an opcode of the 0F map.
unsigned vector_move_width(std::uint8_t opcode, SimdPrefix prefix, unsigned register_bytes) {
  switch (opcode) {
    case 0x10:  // movups, movupd, movss and movsd
    case 0x11:
      if (prefix == SimdPrefix::xf3) return 4;
      return prefix == SimdPrefix::xf2 ? 8 : register_bytes;
    case 0x28:  // movaps and movapd
    case 0x29:
      return register_bytes;
    case 0x6f:  // movdqa and movdqu
    case 0x7f:
      return prefix == SimdPrefix::none ? 8 : register_bytes;
    default:
      return 1;
  }
}

SimdPrefix prefix_in(std::uint8_t byte) { return static_cast<SimdPrefix>(byte & 3); }

}  // namespace

unsigned access_width(const std::uint8_t* code) {
  const auto vex_bytes = [](std::uint8_t byte) { return (byte & 4) != 0 ? 32U : 16U; };
  if (code[0] == 0xc5) return vector_move_width(code[2], prefix_in(code[1]), vex_bytes(code[1]));
  if (code[0] == 0xc4 && (code[1] & 0x1f) == 1) {
    return vector_move_width(code[3], prefix_in(code[2]), vex_bytes(code[2]));
  }
  // EVEX, with no mask.
  if (code[0] == 0x62 && (code[1] & 7) == 1 && (code[3] & 7) == 0) {
    return vector_move_width(code[4], prefix_in(code[2]), 16U << (code[3] >> 5 & 3));
  }

  SimdPrefix prefix = SimdPrefix::none;
  if (*code == 0x66) prefix = SimdPrefix::x66;
  if (*code == 0xf3) prefix = SimdPrefix::xf3;
  if (*code == 0xf2) prefix = SimdPrefix::xf2;
  if (prefix != SimdPrefix::none) ++code;
  const bool has_rex = (*code & 0xf0) == 0x40;
  const bool is_wide = has_rex && (*code & 8) != 0;
  if (has_rex) ++code;
  if (*code == 0x0f) return vector_move_width(code[1], prefix, 16);
  if (*code != 0x89 && *code != 0x8b && *code != 0xc7) return 1;
  if (is_wide) return 8;
  return prefix == SimdPrefix::x66 ? 2 : 4;
}

}  // namespace casebook::simulator
