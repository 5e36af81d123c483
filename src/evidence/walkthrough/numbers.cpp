#include "evidence/walkthrough/numbers.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::uint64_t low_bits(std::uint64_t bits, int width) {
  return bits << (64 - width) >> (64 - width);
}

std::int64_t sign_extended(std::uint64_t bits, int width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

std::vector<Card> bit_forms(std::uint64_t bits, int width) {
  const std::string detail = fmt::format("{} bits", width);
  return {{"hex", format_address(low_bits(bits, width)), detail},
          {"signed", std::to_string(sign_extended(bits, width)), detail},
          {"unsigned", std::to_string(low_bits(bits, width)), detail}};
}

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

std::string value_text(const TraceValue& value) {
  switch (value.type) {
    case ValueType::signed_integer:
      return std::to_string(sign_extended(value.bits, value.width));
    case ValueType::unsigned_integer:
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

}  // namespace

std::vector<Card> number_forms(std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative) word.remove_prefix(1);
  const bool hex = word.starts_with("0x");
  if (hex) word.remove_prefix(2);
  std::uint64_t size = 0;
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, size, hex ? 16 : 10);
  if (error != std::errc{} || end != last || (negative && size > std::uint64_t{1} << 63)) return {};
  const bool narrow = size <= (negative ? std::uint64_t{1} << 31 : UINT32_MAX);
  return bit_forms(negative ? 0 - size : size, narrow ? 32 : 64);
}

ValueView value_view(const TraceValue& value) {
  ValueView view{.name = printable_line(value.name),
                 .text = value_text(value),
                 .forms = bit_forms(value.bits, value.width)};
  if (value.true_value) view.true_value = printable_line(*value.true_value);
  return view;
}

}  // namespace casebook::evidence
