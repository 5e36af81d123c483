#include "simulator/machine/instructions/float_format.hpp"

#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cfenv>

namespace casebook::simulator {
namespace {

constexpr std::uint16_t half_sign = 0x8000;
constexpr std::uint16_t half_infinity = 0x7c00;
constexpr std::uint16_t half_nan = 0x7fff;
constexpr int half_fraction_bits = 10;

}  // namespace

void RoundingScope::set(Rounding rounding) {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<std::size_t>(rounding)]);
}

void RoundingScope::set_flushing(bool flushes) {
  _MM_SET_FLUSH_ZERO_MODE(flushes ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
}

long double round_to_integer(long double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero:
      return std::trunc(value);
    case Rounding::down:
      return std::floor(value);
    case Rounding::up:
      return std::ceil(value);
    case Rounding::nearest:
      break;
  }
  return std::rint(value);
}

double half_value(std::uint16_t bits, ptx::Type type) {
  if (type.is_bfloat) return std::bit_cast<float>(std::uint32_t{bits} << 16);
  const std::uint64_t sign = std::uint64_t{bits} >> 15 << 63;
  const std::uint64_t magnitude = static_cast<std::uint64_t>(bits & ~half_sign)
                                  << (52 - half_fraction_bits);
  if ((bits & half_infinity) == half_infinity)
    return std::bit_cast<double>(sign | 0x7ffULL << 52 | magnitude);
  // The fields are now in a double's places, with an exponent that is short of the double's bias.
  return std::bit_cast<double>(sign | magnitude) * 0x1p1008;
}

std::uint16_t half_bits(double value, Rounding rounding, ptx::Type type) {
  if (std::isnan(value)) return half_nan;
  const int fraction_bits = type.is_bfloat ? 7 : half_fraction_bits;
  const int min_exponent = type.is_bfloat ? -126 : -14;
  const int infinity = half_nan >> fraction_bits << fraction_bits;
  const int sign = std::signbit(value) ? half_sign : 0;
  if (std::isinf(value)) return static_cast<std::uint16_t>(sign | infinity);

  // Counted in units of the last place, a carry out of the fraction lands in the exponent.
  const int exponent = value == 0 ? min_exponent : std::max(std::ilogb(value), min_exponent);
  const long double units = round_to_integer(std::ldexp(value, fraction_bits - exponent), rounding);
  const int magnitude =
      ((exponent - min_exponent) << fraction_bits) + static_cast<int>(std::fabs(units));
  const bool may_overflow =
      rounding == Rounding::nearest || rounding == (sign != 0 ? Rounding::down : Rounding::up);
  return static_cast<std::uint16_t>(sign | std::min(magnitude, infinity - (may_overflow ? 0 : 1)));
}

std::uint16_t flushed_half(std::uint16_t bits) {
  return (bits & half_infinity) == 0 ? bits & half_sign : bits;
}

}  // namespace casebook::simulator
