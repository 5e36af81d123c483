#include "simulator/ptx/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/ptx/parser.hpp"

namespace casebook::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

/// A word keeps its dots and scopes, as in `ld.shared::cta.u32` and `%tid.x`.
std::size_t word_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size()) {
    if (is_name_character(text[length]) || text[length] == '.') {
      ++length;
    } else if (text.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

std::size_t number_length(std::string_view text) {
  const std::size_t length = word_length(text);
  const std::string_view digits = text.substr(0, length);
  const bool has_signed_exponent = digits.find('.') != std::string_view::npos &&
                                   (digits.back() == 'e' || digits.back() == 'E') &&
                                   length < text.size();
  return has_signed_exponent ? length + word_length(text.substr(length)) : length;
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { advance(); }

bool Lexer::skip_comment() {
  const std::string_view rest = text_.substr(position_);
  if (!rest.starts_with("//") && !rest.starts_with("/*")) return false;
  const std::string_view closer = rest[1] == '/' ? "\n" : "*/";
  const std::size_t end = rest.find(closer, 2);
  position_ += end == std::string_view::npos ? rest.size() : end + closer.size();
  return true;
}

void Lexer::skip_string() {
  for (++position_; position_ < text_.size(); ++position_) {
    if (text_[position_] == '\\') {
      ++position_;
    } else if (text_[position_] == '"') {
      ++position_;
      return;
    }
  }
  throw SyntaxError("a string has no closing quote");
}

void Lexer::advance() {
  do {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
  } while (skip_comment());

  const std::string_view rest = text_.substr(position_);
  const std::size_t start = position_;
  if (rest.empty() || rest[0] == '\0') {
    next_ = {Token::Kind::end, rest.substr(0, 0)};
    return;
  }
  if (rest[0] == '"') {
    next_.kind = Token::Kind::string;
    skip_string();
  } else if (is_digit(rest[0])) {
    next_.kind = Token::Kind::number;
    position_ += number_length(rest);
  } else if (is_name_character(rest[0]) || rest[0] == '%') {
    next_.kind = Token::Kind::word;
    position_ += word_length(rest);
  } else if (rest[0] == '.') {
    next_.kind = Token::Kind::directive;
    do {
      ++position_;
    } while (position_ < text_.size() && is_name_character(text_[position_]));
  } else {
    next_.kind = Token::Kind::symbol;
    ++position_;
  }
  next_.text = text_.substr(start, position_ - start);
}

std::string_view Lexer::take() {
  if (at(Token::Kind::end)) fail("more text");
  const std::string_view text = next_.text;
  advance();
  return text;
}

std::string_view Lexer::take(Token::Kind kind) {
  if (!at(kind)) fail(kind == Token::Kind::number ? "a number" : "a name");
  return take();
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("'{}'", text));
}

void Lexer::skip_past(std::string_view text) {
  while (!accept(text)) take();
}

std::string_view Lexer::take_braces() {
  if (!at("{")) fail("'{'");
  const std::size_t start = position_ - 1;
  for (std::size_t depth = 1; depth > 0;) {
    if (position_ >= text_.size()) throw SyntaxError("a brace has no partner");
    const char c = text_[position_];
    if (c == '"') {
      skip_string();
    } else if (c != '/' || !skip_comment()) {
      if (c == '{') ++depth;
      if (c == '}') --depth;
      ++position_;
    }
  }
  const std::string_view braces = text_.substr(start, position_ - start);
  advance();
  return braces;
}

void Lexer::fail(std::string_view expected) const {
  if (at(Token::Kind::end)) throw SyntaxError(fmt::format("expected {} at the end", expected));
  throw SyntaxError(fmt::format("expected {} before '{}'", expected, next_.text.substr(0, 60)));
}

}  // namespace casebook::ptx
