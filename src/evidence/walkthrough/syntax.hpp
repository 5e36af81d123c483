#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace casebook::evidence {

enum class TokenKind : std::uint8_t {
  plain,
  keyword,
  type,
  cuda,  ///< __global__, threadIdx, <<<
  function,
  number,
  string,
  comment,
  preprocessor,
};

struct Token {
  TokenKind kind = TokenKind::plain;
  std::string text;

  bool operator==(const Token&) const = default;
};

/// The tokens of one line, which together hold all of its text, with tabs expanded.
using CodeLine = std::vector<Token>;

/// Splits CUDA C++ into lines of printable tokens.
std::vector<CodeLine> highlight(std::string_view source);

std::string plain_text(const CodeLine& line);

}  // namespace casebook::evidence
