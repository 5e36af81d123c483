#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/cpp_lexer.hpp"

namespace casebook::simulator {

/// A lexeme that is neither space nor comment.
struct Token {
  evidence::Lexeme::Kind kind;
  std::string text;
  int line = 0;
  bool follows_space = false;

  bool is_name() const { return kind == evidence::Lexeme::Kind::word; }
  bool is_number() const { return kind == evidence::Lexeme::Kind::number; }
  bool operator==(std::string_view other) const { return text == other; }
};
using Tokens = std::span<const Token>;

/// The program's source files as tokens, without comments.
class SourceText {
 public:
  /// Empty if the file cannot be read.
  Tokens file(const std::string& path);
  Tokens line(const std::string& path, int line);

 private:
  std::map<std::string, std::vector<Token>> files_;
};

/// The tokens between the bracket that `tokens` starts with and its partner; empty if it has none.
Tokens bracketed(Tokens tokens);
}  // namespace casebook::simulator
