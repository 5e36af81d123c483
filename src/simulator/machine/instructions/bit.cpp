// Logic, shifts and bit fields.
#include <algorithm>
#include <array>
#include <bit>

#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

template <typename T>
constexpr std::uint32_t width_of = 8 * sizeof(T);

struct And {
  template <typename T>
  static T apply(T a, T b) {
    return a & b;
  }
};
struct Or {
  template <typename T>
  static T apply(T a, T b) {
    return a | b;
  }
};
struct Xor {
  template <typename T>
  static T apply(T a, T b) {
    return a ^ b;
  }
};
struct Not {
  template <typename T>
  static T apply(T a) {
    return static_cast<T>(~a);
  }
};
struct IsZero {
  template <typename T>
  static T apply(T a) {
    return a == 0 ? 1 : 0;
  }
};

// Unlike in C++, a shift by the width or more is defined: it shifts every bit out.
struct ShiftLeft {
  template <typename T>
  static T apply(T a, std::uint32_t count) {
    const auto shifted = static_cast<T>(Stored<T>{a} << (count % width_of<T>));
    return count < width_of<T> ? shifted : T{0};
  }
};
struct ShiftRight {
  template <typename T>
  static T apply(T a, std::uint32_t count) {
    const auto shifted = static_cast<T>(a >> std::min(count, width_of<T> - 1));
    return std::is_signed_v<T> || count < width_of<T> ? shifted : T{0};
  }
};

struct PopulationCount {
  template <typename T>
  static std::uint32_t apply(T a) {
    return static_cast<std::uint32_t>(std::popcount(a));
  }
};
struct LeadingZeros {
  template <typename T>
  static std::uint32_t apply(T a) {
    return static_cast<std::uint32_t>(std::countl_zero(a));
  }
};
struct Reverse {
  template <typename T>
  static T apply(T a) {
    for (std::uint32_t run = width_of<T> / 2; run > 0; run /= 2) {
      const T low_runs = ~T{0} / ((T{1} << run) + 1);
      a = (a >> run & low_runs) | (a & low_runs) << run;
    }
    return a;
  }
};
template <bool as_shift_amount>
struct FindTopBit {
  template <typename T>
  static std::uint32_t apply(T a) {
    if constexpr (std::is_signed_v<T>) a = a < 0 ? ~a : a;
    const std::uint32_t zeros = LeadingZeros::apply(static_cast<Stored<T>>(a));
    if (a == 0) return ~0U;
    return as_shift_amount ? zeros : width_of<T> - 1 - zeros;
  }
};

template <typename T>
T low_bits(std::uint32_t count) {
  return static_cast<T>(~ShiftLeft::apply(~Stored<T>{0}, count));
}

struct ExtractField {
  template <typename T>
  static T apply(T a, std::uint32_t position, std::uint32_t length) {
    length &= 0xff;
    const T shifted = ShiftRight::apply(a, position & 0xff);
    const T field = shifted & low_bits<T>(length);
    const bool is_negative =
        std::is_signed_v<T> && length != 0 && (ShiftRight::apply(shifted, length - 1) & 1) != 0;
    return is_negative ? field | ~low_bits<T>(length) : field;
  }
};
struct InsertField {
  template <typename T>
  static T apply(T field, T base, std::uint32_t position, std::uint32_t length) {
    const T mask = ShiftLeft::apply(low_bits<T>(length & 0xff), position & 0xff);
    return (base & ~mask) | (ShiftLeft::apply(field, position & 0xff) & mask);
  }
};

template <bool clamps>
std::uint32_t bit_count(std::uint32_t count) {
  return clamps ? std::min(count, 32U) : count % 32;
}

template <bool left, bool clamps>
std::uint32_t funnel_shift(std::uint32_t low, std::uint32_t high, std::uint32_t count) {
  const std::uint64_t both = std::uint64_t{high} << 32 | low;
  return static_cast<std::uint32_t>(
      both >> (left ? 32 - bit_count<clamps>(count) : bit_count<clamps>(count)));
}

template <bool clamps>
std::uint32_t bit_mask(std::uint32_t position, std::uint32_t length) {
  return ShiftLeft::apply(low_bits<std::uint32_t>(bit_count<clamps>(length)),
                          bit_count<clamps>(position));
}

template <bool clamps>
struct ExtendLowBits {
  template <typename T>
  static T apply(T a, std::uint32_t length) {
    return ExtractField::apply(a, 0, bit_count<clamps>(length));
  }
};

std::uint32_t find_nth_set(std::uint32_t mask, std::uint32_t base, std::int32_t offset) {
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
  const std::int32_t step = offset > 0 ? 1 : -1;
  for (std::uint32_t position = base; position < 32; position += step) {
    if (has_lane(mask, position) && (offset -= step) == 0) return position;
  }
  return ~0U;
}

std::uint32_t look_up_logic(std::uint32_t a, std::uint32_t b, std::uint32_t c,
                            std::uint32_t table) {
  std::uint32_t result = 0;
  for (std::uint32_t row = 0; row < 8; ++row) {
    const std::uint32_t matching =
        ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= matching & (0 - (table >> row & 1));
  }
  return result;
}

std::uint32_t permute(std::uint32_t a, std::uint32_t b, std::uint32_t selectors) {
  const std::uint64_t bytes = std::uint64_t{b} << 32 | a;
  std::uint32_t result = 0;
  for (std::uint32_t place = 0; place < 4; ++place) {
    const std::uint32_t selector = selectors >> (4 * place);
    const std::uint32_t byte = static_cast<std::uint8_t>(bytes >> (8 * (selector & 7)));
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * place);
  }
  return result;
}

/// A mode of prmt is four fixed selectors, of which the low bits of c pick one.
template <std::uint64_t selectors>
std::uint32_t permute_in_mode(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  return permute(a, b, static_cast<std::uint32_t>(selectors >> (16 * (c & 3))));
}

/// For an opcode whose only type is 32 bits wide.
template <auto operation>
Handler on_b32(Decoder& decoder) {
  decoder.require(decoder.take_type().bytes == 4);
  return bind<operation>(decoder);
}

Handler decode_prmt(Decoder& decoder) {
  if (decoder.take("f4e")) return on_b32<permute_in_mode<0x6543'5432'4321'3210>>(decoder);
  if (decoder.take("b4e")) return on_b32<permute_in_mode<0x0123'7012'6701'5670>>(decoder);
  if (decoder.take("rc8")) return on_b32<permute_in_mode<0x3333'2222'1111'0000>>(decoder);
  if (decoder.take("ecl")) return on_b32<permute_in_mode<0x3333'3222'3211'3210>>(decoder);
  if (decoder.take("ecr")) return on_b32<permute_in_mode<0x3210'2210'1110'0000>>(decoder);
  if (decoder.take("rc16")) return on_b32<permute_in_mode<0x3232'1010'3232'1010>>(decoder);
  return on_b32<permute>(decoder);
}

bool takes_clamp(Decoder& decoder) { return decoder.require_one_of({"wrap", "clamp"}) == 1; }

Handler decode_shf(Decoder& decoder) {
  const bool clamps = takes_clamp(decoder);
  if (decoder.require_one_of({"l", "r"}) == 0) {
    return clamps ? on_b32<funnel_shift<true, true>>(decoder)
                  : on_b32<funnel_shift<true, false>>(decoder);
  }
  return clamps ? on_b32<funnel_shift<false, true>>(decoder)
                : on_b32<funnel_shift<false, false>>(decoder);
}

Handler decode_bmsk(Decoder& decoder) {
  return takes_clamp(decoder) ? on_b32<bit_mask<true>>(decoder) : on_b32<bit_mask<false>>(decoder);
}

Handler decode_szext(Decoder& decoder) {
  using Types = TypeList<std::int32_t, std::uint32_t>;
  return takes_clamp(decoder) ? typed<ExtendLowBits<true>, Types>(decoder)
                              : typed<ExtendLowBits<false>, Types>(decoder);
}

Handler decode_bfind(Decoder& decoder) {
  return decoder.take("shiftamt") ? typed<FindTopBit<true>, LongIntegers>(decoder)
                                  : typed<FindTopBit<false>, LongIntegers>(decoder);
}

/// A predicate is a word that holds 0 or 1.
template <typename OnWords, typename OnPredicates = OnWords>
Handler decode_logic(Decoder& decoder) {
  if (decoder.last_type() != ptx::types::pred) return typed<OnWords, Words>(decoder);
  decoder.destination(decoder.take_type());
  constexpr auto operation = OnPredicates::template apply<std::uint32_t>;
  for (int source = 0; source < (std::is_invocable_v<decltype(operation), int> ? 1 : 2); ++source) {
    decoder.source(ptx::types::pred);
    decoder.require(!decoder.instruction.sources().back().negated);
  }
  return Lanewise<operation>::execute;
}

constexpr auto bit_table = std::to_array<OpcodeRow>({
    {"and", Domain::integer, Opcode::bit_and, decode_logic<And>},
    {"or", Domain::integer, Opcode::bit_or, decode_logic<Or>},
    {"xor", Domain::integer, Opcode::bit_xor, decode_logic<Xor>},
    {"not", Domain::integer, Opcode::bit_not, decode_logic<Not, IsZero>},
    {"cnot", Domain::integer, Opcode::compute, typed<IsZero, Words>},
    {"lop3", Domain::integer, Opcode::compute, on_b32<look_up_logic>},
    {"shl", Domain::integer, Opcode::shift_left, typed<ShiftLeft, Words>},
    {"shr", Domain::integer, Opcode::shift_right, typed<ShiftRight, Integers>},
    {"shf", Domain::integer, Opcode::compute, decode_shf},
    {"popc", Domain::integer, Opcode::compute, typed<PopulationCount, LongWords>},
    {"clz", Domain::integer, Opcode::compute, typed<LeadingZeros, LongWords>},
    {"brev", Domain::integer, Opcode::compute, typed<Reverse, LongWords>},
    {"bfind", Domain::integer, Opcode::compute, decode_bfind},
    {"fns", Domain::integer, Opcode::compute, on_b32<find_nth_set>},
    {"bfe", Domain::integer, Opcode::rearrange_bits, typed<ExtractField, LongIntegers>},
    {"bfi", Domain::integer, Opcode::rearrange_bits, typed<InsertField, LongWords>},
    {"bmsk", Domain::integer, Opcode::compute, decode_bmsk},
    {"szext", Domain::integer, Opcode::compute, decode_szext},
    {"prmt", Domain::integer, Opcode::rearrange_bits, decode_prmt},
});

}  // namespace

std::span<const OpcodeRow> bit_opcodes() { return bit_table; }

}  // namespace casebook::simulator
