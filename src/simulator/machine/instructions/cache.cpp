// Advice for caches, which the simulator does not have. Any address is harmless.
#include <array>

#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {
namespace {

Handler decode_prefetch(Decoder& decoder) {
  take_space(decoder);
  decoder.take_one_of({"L1", "L2", "L2::evict_last", "L2::evict_normal"});
  decoder.address(0);
  return [](Warp&, const Instruction&, LaneMask) {};
}

/// applypriority and discard. Discarded bytes may keep their values, and here they do.
Handler decode_line_advice(Decoder& decoder) {
  const Handler handler = decode_prefetch(decoder);
  decoder.source(ptx::types::u32);
  return handler;
}

/// A policy is opaque, so any value will do.
Handler decode_createpolicy(Decoder& decoder) {
  take_space(decoder);
  take_cache_hints(decoder);
  decoder.take_one_of({"range", "fractional", "cvt"});
  decoder.take("L2");
  decoder.destination(decoder.take_type());
  while (decoder.operands_left() != 0) decoder.take_operand();
  return [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    for (const unsigned lane : EachLane{lanes}) warp.write(instruction.operands[0], lane, 0);
  };
}

constexpr auto cache_table = std::to_array<OpcodeRow>({
    {"prefetch", Domain::any, Opcode::prefetch, decode_prefetch},
    {"prefetchu", Domain::any, Opcode::prefetch, decode_prefetch},
    {"applypriority", Domain::any, Opcode::prefetch, decode_line_advice},
    {"discard", Domain::any, Opcode::prefetch, decode_line_advice},
    {"createpolicy", Domain::any, Opcode::compute, decode_createpolicy},
});

}  // namespace

std::span<const OpcodeRow> cache_opcodes() { return cache_table; }

}  // namespace casebook::simulator
