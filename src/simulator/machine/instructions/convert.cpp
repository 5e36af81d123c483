// cvt. One general handler covers every form; the common ones have vectorised shortcuts.
#include <algorithm>
#include <array>
#include <cmath>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

/// Holds every value of every PTX type exactly, so a conversion rounds only once.
using Exact = long double;

Exact exact_value(std::uint64_t bits, const Instruction& instruction) {
  const ptx::Type type = instruction.source_type;
  if (type == ptx::types::f16) return half_value(static_cast<std::uint16_t>(bits));
  if (type == ptx::types::f64) return std::bit_cast<double>(bits);
  if (type == ptx::types::f32) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    // `.ftz` has no effect on a conversion to half precision.
    const bool flushes = instruction.flushes_subnormals && instruction.type != ptx::types::f16;
    return flushes ? canonical(flushed(value)) : value;
  }
  bits = extend(bits, type);
  return type.is_signed() ? static_cast<Exact>(static_cast<std::int64_t>(bits))
                          : static_cast<Exact>(bits);
}

std::uint64_t to_integer(Exact value, const Instruction& instruction) {
  const ptx::Type type = instruction.type;
  const std::uint64_t top = 1ULL << (8 * type.bytes - 1);
  if (std::isnan(value))
    return type.bytes == 8 || instruction.source_type.bytes == 8 ? extend(top, type) : 0;
  if (!type.is_signed())
    return static_cast<std::uint64_t>(std::clamp<Exact>(value, 0, 2 * top - 1));
  return static_cast<std::uint64_t>(
      static_cast<std::int64_t>(std::clamp<Exact>(value, -static_cast<Exact>(top), top - 1)));
}

std::uint64_t to_float(Exact value, const Instruction& instruction) {
  if (instruction.saturates) value = saturated(value);
  if (instruction.type == ptx::types::f16 && instruction.source_type == ptx::types::f64 &&
      std::isnan(value)) {
    // This NaN alone keeps its sign and the top of its payload.
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
    return (bits >> 48 & 0x8000) | 0x7e00 | (bits >> 42 & 0x1ff);
  }
  if (instruction.type == ptx::types::f16)
    return half_bits(static_cast<double>(value), instruction.rounding);
  const RoundingScope rounding(instruction.rounding);
  // Volatile keeps the conversion between the two changes of the rounding mode.
  const volatile Exact source = value;
  if (instruction.type == ptx::types::f64) {
    const volatile auto result = static_cast<double>(source);
    return std::bit_cast<std::uint64_t>(double{result});
  }
  const volatile auto rounded = static_cast<float>(source);
  const float result = instruction.source_type == ptx::types::f64 ? rounded : canonical(rounded);
  return std::bit_cast<std::uint32_t>(instruction.flushes_subnormals ? flushed(result) : result);
}

void execute_convert(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const unsigned lane : EachLane{lanes}) {
    Exact value = exact_value(warp.read(instruction.operands[1], lane), instruction);
    if (instruction.rounds_to_integer) value = round_to_integer(value, instruction.rounding);
    warp.write(instruction.operands[0], lane,
               instruction.type.is_float() ? to_float(value, instruction)
                                           : to_integer(value, instruction));
  }
}

/// Between integers, without saturation. `To` and `From` are the registers' widths.
template <typename To, typename From>
void execute_resize(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const From* source = warp.values<From>(instruction.operands[1]);
  const ptx::Type from = instruction.source_type;
  const ptx::Type to = instruction.type;
  Lanes<To> result;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    result[lane] = static_cast<To>(extend(extend(source[lane], from), to));
  commit(warp, instruction.operands[0], result, lanes);
}

template <typename To, typename From>
To convert_as_host(From value) {
  return static_cast<To>(value);
}

std::int32_t truncate_to_int(float value) {
  const auto inside = static_cast<std::int32_t>(std::fabs(value) < 0x1p31F ? value : 0);
  return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : inside;
}

/// A conversion with neither `.ftz` nor `.sat`. It rounds to an integer if it makes one.
struct Shortcut {
  ptx::Type to;
  ptx::Type from;
  Rounding rounding;
  Handler execute;

  bool fits(const Instruction& instruction) const {
    return instruction.type == to && instruction.source_type == from &&
           instruction.rounding == rounding && instruction.rounds_to_integer == to.is_integer() &&
           !instruction.flushes_subnormals && !instruction.saturates;
  }
};

template <typename To, typename From>
constexpr Shortcut as_host{type_of<To>(), type_of<From>(), Rounding::nearest,
                           Lanewise<convert_as_host<To, From>>::execute};

constexpr auto shortcuts = std::to_array<Shortcut>({
    as_host<float, std::int32_t>,
    as_host<float, std::uint32_t>,
    as_host<float, std::uint16_t>,
    as_host<double, std::int32_t>,
    as_host<float, double>,
    as_host<double, float>,
    {ptx::types::s32, ptx::types::f32, Rounding::zero, Lanewise<truncate_to_int>::execute},
});

/// From one float to a half or a bfloat16, or from two to a pair, the first to the upper half.
void execute_shorten(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const double largest = instruction.type.is_bfloat ? 0x1.fep127 : 65504;
  for (const unsigned lane : EachLane{lanes}) {
    std::uint64_t packed = 0;
    for (const Operand source : instruction.sources()) {
      double value = std::bit_cast<float>(static_cast<std::uint32_t>(warp.read(source, lane)));
      if (instruction.rectifies) value = rectified(value);
      if (instruction.stays_finite) value = std::clamp(value, -largest, largest);
      packed = packed << 16 | half_bits(value, instruction.rounding, instruction.type);
    }
    warp.write(instruction.operands[0], lane, packed);
  }
}

Handler bind_shortening(Decoder& decoder, ptx::Type to) {
  Instruction& instruction = decoder.instruction;
  decoder.require(instruction.source_type == ptx::types::f32 && to.is_half() &&
                  instruction.rounding <= Rounding::zero && !instruction.rounds_to_integer &&
                  !instruction.flushes_subnormals && !instruction.saturates);
  decoder.destination(to);
  decoder.source(ptx::types::f32);
  if (to.family == ptx::Type::Family::half_pair) {
    decoder.mean(Opcode::compute);
    decoder.source(ptx::types::f32);
  }
  return execute_shorten;
}

std::uint32_t widen_bfloat(std::uint16_t bits) { return std::uint32_t{bits} << 16; }

/// Ten bits of fraction are kept, and a tie goes away from zero. `.satfinite` steps a NaN down too.
template <bool stays_finite>
std::uint32_t round_to_tf32(std::uint32_t bits) {
  constexpr std::uint32_t last_place = 0x2000, infinity = 0x7f80'0000, sign = 0x8000'0000;
  const std::uint32_t magnitude = bits & ~sign;
  const std::uint32_t rounded =
      (magnitude + (magnitude < infinity ? last_place / 2 : 0)) & -last_place;
  return (bits & sign) | (stays_finite && rounded >= infinity ? rounded - last_place : rounded);
}

Handler decode_to_tf32(Decoder& decoder) {
  decoder.require(decoder.take("rna") && decoder.take_type() == ptx::types::f32);
  decoder.instruction.source_type = ptx::types::f32;
  decoder.instruction.stays_finite = decoder.take("satfinite");
  decoder.destination(ptx::types::f32);
  decoder.source(ptx::types::f32);
  return decoder.instruction.stays_finite ? Lanewise<round_to_tf32<true>>::execute
                                          : Lanewise<round_to_tf32<false>>::execute;
}

/// cvt.pack saturates two numbers to `detail` bits, and shifts them into the low end of a third.
void execute_convert_pack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const unsigned width = instruction.detail;
  const std::int32_t least = instruction.type.is_signed() ? -(1 << (width - 1)) : 0;
  const std::int32_t ones = (1 << width) - 1;
  for (const unsigned lane : EachLane{lanes}) {
    std::uint64_t packed = warp.read(instruction.sources().back(), lane);
    for (const Operand source : instruction.sources().first(2)) {
      const auto value = static_cast<std::int32_t>(warp.read(source, lane));
      packed = packed << width |
               static_cast<std::uint32_t>(std::clamp(value, least, least + ones) & ones);
    }
    warp.write(instruction.operands[0], lane, packed);
  }
}

Handler decode_pack(Decoder& decoder) {
  decoder.require(decoder.take("sat"));
  const std::uint32_t part =
      decoder.require_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const std::uint32_t width = decoder.instruction.detail = 2U << part / 2;
  decoder.instruction.type = part % 2 == 0 ? ptx::types::u32 : ptx::types::s32;
  decoder.take_type();
  decoder.take("b32");
  decoder.destination(ptx::types::u32);
  for (int source = 0; source < (width < 16 ? 3 : 2); ++source) decoder.source(ptx::types::s32);
  return execute_convert_pack;
}

Handler decode_cvt(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const std::uint32_t rounding =
      decoder.take_one_of({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0);
  instruction.rounding = static_cast<Rounding>(rounding % 4);
  instruction.rounds_to_integer = rounding >= 4;
  instruction.flushes_subnormals = decoder.take("ftz");
  instruction.saturates = decoder.take("sat");
  instruction.rectifies = decoder.take("relu");
  instruction.stays_finite = decoder.take("satfinite");
  const ptx::Type to = decoder.take_type_or_bfloat();
  const ptx::Type from = decoder.take_type_or_bfloat();
  if (to.is_bfloat || to.family == ptx::Type::Family::half_pair || instruction.rectifies ||
      instruction.stays_finite)
    return bind_shortening(decoder, to);
  if (from.is_bfloat) {
    decoder.require(from == ptx::types::bf16 && to == ptx::types::f32 && rounding == 0 &&
                    !instruction.flushes_subnormals && !instruction.saturates);
    return bind<widen_bfloat>(decoder);
  }
  decoder.require((to.is_integer() || to.is_float()) && (from.is_integer() || from.is_float()));
  decoder.destination(to, Decoder::Width::any);
  decoder.source(from, Decoder::Width::any);

  const bool to_wide = instruction.operands[0].is_wide();
  const bool from_wide = instruction.operands[1].is_wide();
  if (to.is_integer() && from.is_integer() && !instruction.saturates) {
    if (to_wide)
      return from_wide ? execute_resize<std::uint64_t, std::uint64_t>
                       : execute_resize<std::uint64_t, std::uint32_t>;
    return from_wide ? execute_resize<std::uint32_t, std::uint64_t>
                     : execute_resize<std::uint32_t, std::uint32_t>;
  }
  if (to_wide == (to.bytes == 8) && from_wide == (from.bytes == 8)) {
    for (const Shortcut& shortcut : shortcuts) {
      if (shortcut.fits(instruction)) return shortcut.execute;
    }
  }
  return execute_convert;
}

constexpr auto convert_table = std::to_array<OpcodeRow>({
    {"cvt", Domain::any, Opcode::convert, decode_cvt},
    {"cvt.tf32", Domain::any, Opcode::convert, decode_to_tf32},
    {"cvt.pack", Domain::any, Opcode::compute, decode_pack},
});

}  // namespace

std::span<const OpcodeRow> convert_opcodes() { return convert_table; }

}  // namespace casebook::simulator
