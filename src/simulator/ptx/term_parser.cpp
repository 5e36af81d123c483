#include "simulator/ptx/term_parser.hpp"

#include <bit>
#include <charconv>

namespace casebook::ptx {
namespace {

template <typename Number, typename... Base>
Number convert_digits(const Lexer& lexer, std::string_view digits, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  if (error != std::errc() || end != digits.end()) lexer.fail("a number");
  return value;
}

Term parse_number(Lexer& lexer) {
  if (lexer.accept("WARP_SZ")) return {.bits = 32};
  if (!lexer.at(Token::Kind::number)) lexer.fail("a number");
  std::string_view text = lexer.peek().text;
  if (text.ends_with('U')) text.remove_suffix(1);
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;

  Term term;
  if (prefix == 'x' || prefix == 'f' || prefix == 'd' || prefix == 'b') {
    term.bits = convert_digits<std::uint64_t>(lexer, text.substr(2), prefix == 'b' ? 2 : 16);
    if (prefix == 'f') term.number = Term::Number::binary32;
    if (prefix == 'd') term.number = Term::Number::binary64;
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    term.bits = std::bit_cast<std::uint64_t>(convert_digits<double>(lexer, text));
    term.number = Term::Number::binary64;
  } else {
    term.bits = convert_digits<std::uint64_t>(lexer, text, text[0] == '0' ? 8 : 10);
  }
  lexer.take();
  return term;
}

Term parse_signed_number(Lexer& lexer) {
  const bool inverted = lexer.accept("~");
  const bool negative = lexer.accept("-");
  Term term = parse_number(lexer);
  if (negative && term.number == Term::Number::integer) term.bits = 0 - term.bits;
  if (negative && term.number == Term::Number::binary32) term.bits ^= 1ULL << 31;
  if (negative && term.number == Term::Number::binary64) term.bits ^= 1ULL << 63;
  if (inverted) term.bits = ~term.bits;
  return term;
}

}  // namespace

std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit) {
  const Term term = parse_number(lexer);
  if (term.number != Term::Number::integer || term.bits > limit)
    lexer.fail("a smaller whole number");
  return term.bits;
}

void parse_addends(Lexer& lexer, Term& term) {
  while (lexer.accept("+") || lexer.at("-")) term.bits += parse_signed_number(lexer).bits;
}

Term parse_term(Lexer& lexer) {
  const bool negated = lexer.accept("!");
  const bool is_name = lexer.at(Token::Kind::word) && !lexer.at("WARP_SZ");
  Term term = is_name ? Term{.name = lexer.take()} : parse_signed_number(lexer);
  term.negated = negated;
  parse_addends(lexer, term);
  return term;
}

}  // namespace casebook::ptx
