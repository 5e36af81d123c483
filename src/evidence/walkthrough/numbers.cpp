#include "evidence/walkthrough/numbers.hpp"

#include <fmt/format.h>

#include <charconv>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::vector<Card> bit_forms(std::uint64_t bits, int width) {
  const std::string detail = fmt::format("{} bits", width);
  return {{"hex", format_address(low_bits(bits, width)), detail},
          {"signed", std::to_string(sign_extended(bits, width)), detail},
          {"unsigned", std::to_string(low_bits(bits, width)), detail}};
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
                 .text = text_of(value),
                 .forms = bit_forms(value.bits, value.width)};
  if (value.true_value) view.true_value = printable_line(*value.true_value);
  return view;
}

}  // namespace casebook::evidence
