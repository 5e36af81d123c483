#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace casebook::ptx {

struct Token {
  enum class Kind : std::uint8_t { end, word, directive, number, string, symbol };

  Kind kind = Kind::end;
  std::string_view text;
};

/// Tokens with one of lookahead. Its methods throw SyntaxError.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return next_; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view text) const { return next_.text == text; }
  std::string_view take();
  std::string_view take(Token::Kind kind);
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Takes tokens up to and including this one.
  void skip_past(std::string_view text);
  /// At an opening brace: takes all up to its partner, and returns it with both braces.
  std::string_view take_braces();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance();
  bool skip_comment();
  void skip_string();

  std::string_view text_;
  std::size_t position_ = 0;
  Token next_;
};

}  // namespace casebook::ptx
