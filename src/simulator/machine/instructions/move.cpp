// Moves, packing, and conversions between address spaces.
#include <algorithm>
#include <array>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator {
namespace {

template <typename To, typename From>
void execute_move(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const From* source = warp.values<From>(instruction.operands[1]);
  const auto displacement = static_cast<To>(instruction.displacement);
  Lanes<To> result;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    result[lane] = static_cast<To>(source[lane]) + displacement;
  commit(warp, instruction.operands[0], result, lanes);
}

Handler bind_move(Decoder& decoder, ptx::Type type) {
  decoder.destination(type);
  decoder.source_or_symbol(type);
  const Operand source = decoder.instruction.operands[1];
  decoder.require(!source.negated);
  if (type.bytes == 8) return execute_move<std::uint64_t, std::uint64_t>;
  return source.is_wide() ? execute_move<std::uint32_t, std::uint64_t>
                          : execute_move<std::uint32_t, std::uint32_t>;
}

ptx::Type part_type(ptx::Type whole, std::size_t parts) {
  return {ptx::Type::Family::bits, static_cast<std::uint8_t>(whole.bytes / parts)};
}

void execute_pack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::span<const Operand> parts = instruction.sources();
  const ptx::Type type = part_type(instruction.type, parts.size());
  for (const unsigned lane : EachLane{lanes}) {
    std::uint64_t whole = 0;
    for (std::size_t n = 0; n < parts.size(); ++n)
      whole |= extend(warp.read(parts[n], lane), type) << (8 * type.bytes * n);
    warp.write(instruction.operands[0], lane, whole);
  }
}

void execute_unpack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::span<const Operand> parts = instruction.destinations();
  const ptx::Type type = part_type(instruction.type, parts.size());
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t whole = warp.read(instruction.sources()[0], lane);
    for (std::size_t n = 0; n < parts.size(); ++n)
      warp.write(parts[n], lane, extend(whole >> (8 * type.bytes * n), type));
  }
}

Handler bind_packing(Decoder& decoder, ptx::Type type, std::size_t targets, std::size_t sources) {
  decoder.require(std::min(targets, sources) == 1 && type.bytes % (targets * sources) == 0);
  decoder.instruction.elements = static_cast<std::uint8_t>(targets);
  decoder.destination(part_type(type, targets));
  decoder.instruction.elements = static_cast<std::uint8_t>(sources);
  decoder.source(part_type(type, sources));
  return targets == 1 ? execute_pack : execute_unpack;
}

/// Code reads the clock to wait, so time also passes here, and a delay loop ends soon.
void execute_read_clock(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  constexpr std::uint64_t ticks_per_reading = 1000;
  warp.clock += ticks_per_reading;
  for (const unsigned lane : EachLane{lanes})
    warp.write(instruction.operands[0], lane, warp.clock >> instruction.detail);
}

std::optional<std::uint32_t> clock_shift(std::string_view name) {
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer" || name == "%globaltimer_lo")
    return 0;
  if (name == "%clock_hi" || name == "%globaltimer_hi") return 32;
  return std::nullopt;
}

Handler decode_mov(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  const std::size_t targets = decoder.peek().terms.size();
  const std::size_t sources = decoder.peek(1).terms.size();
  if (targets != 1 || sources != 1) return bind_packing(decoder, type, targets, sources);
  const std::optional<std::uint32_t> shift = clock_shift(decoder.peek(1).terms[0].name);
  if (!shift) return bind_move(decoder, type);
  decoder.mean(Opcode::read_state);
  decoder.destination(type);
  decoder.take_operand();
  decoder.instruction.detail = *shift;
  return execute_read_clock;
}

/// Global, constant and kernel parameter addresses are generic ones already.
Handler decode_cvta(Decoder& decoder) {
  const ptx::StateSpace space = take_space(decoder);
  const std::int64_t sign = decoder.take("to") ? -1 : 1;
  decoder.require(decoder.take_type().bytes == 8);
  const Handler handler = bind_move(decoder, ptx::types::u64);
  const std::uint64_t window = space == ptx::StateSpace::shared  ? address_space::shared.base
                               : space == ptx::StateSpace::local ? address_space::local.base
                                                                 : 0;
  decoder.instruction.displacement += sign * static_cast<std::int64_t>(window);
  return handler;
}

ptx::StateSpace space_of(const Warp& warp, std::uint64_t address) {
  if (address_space::shared.contains(address)) return ptx::StateSpace::shared;
  if (address_space::local.contains(address)) return ptx::StateSpace::local;
  const Allocation* allocation = warp.block().machine().memory().find(address);
  if (allocation == nullptr || !allocation->is_read_only()) return ptx::StateSpace::global;
  return allocation->kind == Allocation::Kind::constant ? ptx::StateSpace::constant
                                                        : ptx::StateSpace::parameter;
}

void execute_isspacep(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const unsigned lane : EachLane{lanes}) {
    const ptx::StateSpace space = space_of(warp, warp.read(instruction.operands[1], lane));
    // The ISA puts the parameter window inside the global one.
    const bool is_within =
        space == instruction.space ||
        (space == ptx::StateSpace::parameter && instruction.space == ptx::StateSpace::global);
    warp.write(instruction.operands[0], lane, is_within ? 1 : 0);
  }
}

Handler decode_isspacep(Decoder& decoder) {
  take_space(decoder);
  decoder.destination(ptx::types::pred);
  decoder.source(ptx::types::u64);
  return execute_isspacep;
}

constexpr auto move_table = std::to_array<OpcodeRow>({
    {"mov", Domain::any, Opcode::move, decode_mov},
    {"cvta", Domain::any, Opcode::convert_address, decode_cvta},
    {"isspacep", Domain::any, Opcode::compute, decode_isspacep},
});

}  // namespace

std::span<const OpcodeRow> move_opcodes() { return move_table; }

}  // namespace casebook::simulator
