#include "evidence/trace.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "evidence/names.hpp"

namespace casebook::evidence {
namespace {

float half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0 ? std::ldexp(fraction, -24)
                                     : std::ldexp(fraction + 1024, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

/// A large float is whole, and its shortest form would end in zeros that it does not have.
std::string float_text(float value) {
  const bool whole = std::abs(value) >= 0x1p24F && std::abs(value) < 1e16F;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

}  // namespace

std::uint64_t low_bits(std::uint64_t bits, int width) {
  return bits << (64 - width) >> (64 - width);
}

std::int64_t sign_extended(std::uint64_t bits, int width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

std::string text_of(const TraceValue& value) {
  switch (value.type) {
    case ValueType::signed_integer:
      return std::to_string(sign_extended(value.bits, value.width));
    case ValueType::unsigned_integer:
      if (value.width == 1) return value.bits != 0 ? "true" : "false";
      return std::to_string(low_bits(value.bits, value.width));
    case ValueType::floating:
      if (value.width == 64) return fmt::format("{}", std::bit_cast<double>(value.bits));
      if (value.width == 16) return fmt::format("{}", half_value(value.bits));
      return float_text(std::bit_cast<float>(static_cast<std::uint32_t>(value.bits)));
    case ValueType::address:
      break;
  }
  return format_address(value.bits);
}

}  // namespace casebook::evidence
