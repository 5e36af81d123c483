// Integer arithmetic. It wraps, so signed values are added and multiplied as unsigned ones.
#include <algorithm>
#include <array>
#include <limits>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

/// The type of twice the width.
template <typename T>
using Twice = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, std::int32_t,
                       std::conditional_t<sizeof(T) == 4, std::int64_t, __int128_t>>,
    std::conditional_t<sizeof(T) == 2, std::uint32_t,
                       std::conditional_t<sizeof(T) == 4, std::uint64_t, __uint128_t>>>;

struct Add {
  template <typename T>
  static T apply(T a, T b) {
    return static_cast<T>(static_cast<Stored<T>>(a) + static_cast<Stored<T>>(b));
  }
};
struct Subtract {
  template <typename T>
  static T apply(T a, T b) {
    return static_cast<T>(static_cast<Stored<T>>(a) - static_cast<Stored<T>>(b));
  }
};
struct MultiplyLow {
  template <typename T>
  static T apply(T a, T b) {
    return static_cast<T>(static_cast<Stored<T>>(a) * static_cast<Stored<T>>(b));
  }
};
struct MultiplyWide {
  template <typename T>
  static Twice<T> apply(T a, T b) {
    return Twice<T>{a} * Twice<T>{b};
  }
};
struct MultiplyHigh {
  template <typename T>
  static T apply(T a, T b) {
    return static_cast<T>(MultiplyWide::apply(a, b) >> (8 * sizeof(T)));
  }
};
template <int dropped_bits>
struct Multiply24 {
  template <typename T>
  static T apply(T a, T b) {
    const auto low_24 = [](T value) { return static_cast<T>(static_cast<T>(value << 8) >> 8); };
    return static_cast<T>(MultiplyWide::apply(low_24(a), low_24(b)) >> dropped_bits);
  }
};
template <typename Multiply>
struct ThenAdd {
  template <typename T, typename Product = decltype(Multiply::apply(T{}, T{}))>
  static Product apply(T a, T b, Product c) {
    return Add::apply(Multiply::apply(a, b), c);
  }
};
struct Negate {
  template <typename T>
  static T apply(T a) {
    return Subtract::apply(T{0}, a);
  }
};
struct Absolute {
  template <typename T>
  static T apply(T a) {
    return a < 0 ? Negate::apply(a) : a;
  }
};
struct Minimum {
  template <typename T>
  static T apply(T a, T b) {
    return a < b ? a : b;
  }
};
struct Maximum {
  template <typename T>
  static T apply(T a, T b) {
    return a < b ? b : a;
  }
};
struct SumOfDifference {
  template <typename T>
  static T apply(T a, T b, T c) {
    return Add::apply(c, a < b ? Subtract::apply(b, a) : Subtract::apply(a, b));
  }
};

// The ISA leaves division by zero to the machine, and GPUs give all ones.
struct Divide {
  template <typename T>
  static T apply(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? Negate::apply(a)
                                                          : static_cast<T>(a / b);
  }
};
struct Remainder {
  template <typename T>
  static T apply(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
  }
};

std::int32_t saturate_to_int(std::int64_t value) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX));
}
template <int sign>
std::int32_t add_saturated(std::int32_t a, std::int32_t b) {
  return saturate_to_int(a + sign * std::int64_t{b});
}
template <typename Multiply>
std::int32_t multiply_add_saturated(std::int32_t a, std::int32_t b, std::int32_t c) {
  return add_saturated<1>(Multiply::apply(a, b), c);
}

template <auto operation>
Handler bind_saturated(Decoder& decoder) {
  decoder.require(decoder.take_type() == ptx::types::s32);
  decoder.instruction.saturates = true;
  return bind<operation>(decoder);
}

/// The forms of add, sub and mad that read or write the carry flag.
void execute_with_carry(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::span<const Operand> sources = instruction.sources();
  const unsigned width = 8U * instruction.type.bytes;
  const auto operand = [&](std::size_t index, unsigned lane) -> __uint128_t {
    const std::uint64_t bits = extend(warp.read(sources[index], lane), instruction.type);
    return instruction.type.is_signed() ? __int128_t{static_cast<std::int64_t>(bits)}
                                        : __int128_t{bits};
  };
  const __uint128_t word = (__uint128_t{1} << width) - 1;
  for (const unsigned lane : EachLane{lanes}) {
    __uint128_t left = operand(0, lane);
    if (instruction.opcode == Opcode::multiply_add)
      left = left * operand(1, lane) >> (instruction.product == ProductPart::high ? width : 0);
    // A GPU subtracts by adding the complement, so the flag then means "no borrow". nvcc's 128-bit
    // division relies on that when it follows subc.cc with addc.
    const bool subtracts = instruction.opcode == Opcode::subtract;
    const __uint128_t right = operand(sources.size() - 1, lane) ^ (subtracts ? word : 0);
    const bool carries = instruction.reads_carry ? has_lane(warp.carry, lane) : subtracts;
    const __uint128_t result = (left & word) + (right & word) + (carries ? 1 : 0);
    warp.write(instruction.operands[0], lane, static_cast<std::uint64_t>(result));
    if (!instruction.writes_carry) continue;
    warp.carry = (warp.carry & ~lane_bit(lane)) | (result > word ? lane_bit(lane) : 0);
  }
}

ProductPart take_product_part(Decoder& decoder) {
  return decoder.instruction.product =
             decoder.require_choice(ProductPart::low, {"lo", "hi", "wide"});
}

template <bool reads_carry>
Handler decode_with_carry(Decoder& decoder) {
  const bool multiplies = decoder.instruction.opcode == Opcode::multiply_add;
  decoder.instruction.reads_carry = reads_carry;
  decoder.instruction.writes_carry = decoder.take("cc");
  if (multiplies) decoder.require(take_product_part(decoder) != ProductPart::wide);
  const ptx::Type type = decoder.take_type();
  decoder.destination(type);
  for (int source = 0; source < (multiplies ? 3 : 2); ++source) decoder.source(type);
  return execute_with_carry;
}

template <typename Operation, int sign>
Handler decode_add(Decoder& decoder) {
  if (decoder.take("sat")) return bind_saturated<add_saturated<sign>>(decoder);
  if (decoder.has("cc")) return decode_with_carry<false>(decoder);
  return typed<Operation, Words>(decoder);
}

using Widenable = TypeList<std::int16_t, std::int32_t, std::uint16_t, std::uint32_t>;
using Ints = TypeList<std::int32_t, std::uint32_t>;

Handler decode_mul(Decoder& decoder) {
  const ProductPart part = take_product_part(decoder);
  if (part == ProductPart::wide) return typed<MultiplyWide, Widenable>(decoder);
  if (part == ProductPart::high) return typed<MultiplyHigh, Integers>(decoder);
  return typed<MultiplyLow, Words>(decoder);
}

Handler decode_mad(Decoder& decoder) {
  if (decoder.has("cc")) return decode_with_carry<false>(decoder);
  const ProductPart part = take_product_part(decoder);
  if (part == ProductPart::wide) return typed<ThenAdd<MultiplyWide>, Widenable>(decoder);
  if (part == ProductPart::low) return typed<ThenAdd<MultiplyLow>, Words>(decoder);
  if (decoder.take("sat")) return bind_saturated<multiply_add_saturated<MultiplyHigh>>(decoder);
  return typed<ThenAdd<MultiplyHigh>, Integers>(decoder);
}

Handler decode_mul24(Decoder& decoder) {
  return decoder.require_one_of({"lo", "hi"}) == 0 ? typed<Multiply24<0>, Ints>(decoder)
                                                   : typed<Multiply24<16>, Ints>(decoder);
}

Handler decode_mad24(Decoder& decoder) {
  if (decoder.require_one_of({"lo", "hi"}) == 0)
    return typed<ThenAdd<Multiply24<0>>, Ints>(decoder);
  if (decoder.take("sat")) return bind_saturated<multiply_add_saturated<Multiply24<16>>>(decoder);
  return typed<ThenAdd<Multiply24<16>>, Ints>(decoder);
}

using SignedIntegers = TypeList<std::int16_t, std::int32_t, std::int64_t>;

constexpr auto integer_table = std::to_array<OpcodeRow>({
    {"add", Domain::integer, Opcode::add, decode_add<Add, 1>},
    {"sub", Domain::integer, Opcode::subtract, decode_add<Subtract, -1>},
    {"addc", Domain::integer, Opcode::add, decode_with_carry<true>},
    {"subc", Domain::integer, Opcode::subtract, decode_with_carry<true>},
    {"madc", Domain::integer, Opcode::multiply_add, decode_with_carry<true>},
    {"mul", Domain::integer, Opcode::multiply, decode_mul},
    {"mad", Domain::integer, Opcode::multiply_add, decode_mad},
    {"mul24", Domain::integer, Opcode::compute, decode_mul24},
    {"mad24", Domain::integer, Opcode::compute, decode_mad24},
    {"div", Domain::integer, Opcode::divide, typed<Divide, Integers>},
    {"rem", Domain::integer, Opcode::remainder, typed<Remainder, Integers>},
    {"neg", Domain::integer, Opcode::negate, typed<Negate, Words>},
    {"abs", Domain::integer, Opcode::absolute, typed<Absolute, SignedIntegers>},
    {"min", Domain::integer, Opcode::minimum, typed<Minimum, Integers>},
    {"max", Domain::integer, Opcode::maximum, typed<Maximum, Integers>},
    {"sad", Domain::integer, Opcode::compute, typed<SumOfDifference, Integers>},
});

}  // namespace

std::span<const OpcodeRow> integer_opcodes() { return integer_table; }

}  // namespace casebook::simulator
