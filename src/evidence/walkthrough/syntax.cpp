#include "evidence/walkthrough/syntax.hpp"

#include "evidence/cpp_lexer.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

// Each word stands between spaces.
constexpr std::string_view keyword_words =
    " alignas alignof asm break case catch class const const_cast consteval constexpr continue"
    " decltype default delete do dynamic_cast else enum explicit extern false for friend goto if"
    " inline mutable namespace new noexcept nullptr operator override private protected public"
    " reinterpret_cast return sizeof static static_assert static_cast struct switch template this"
    " throw true try typedef typename union using virtual volatile while ";
constexpr std::string_view type_words =
    " auto bool char char2 char4 dim3 double double2 double4 float float2 float3 float4 half half2"
    " int int2 int3 int4 long short signed uchar2 uchar3 uchar4 uint2 uint3 uint4 unsigned void"
    " __half __half2 __nv_bfloat16 ";
constexpr std::string_view cuda_words = " blockDim blockIdx gridDim threadIdx warpSize ";

TokenKind kind_of_word(std::string_view word, std::string_view after) {
  const std::string spaced = " " + std::string(word) + " ";
  if (contains(keyword_words, spaced)) return TokenKind::keyword;
  if (contains(type_words, spaced) || word.ends_with("_t")) return TokenKind::type;
  if (contains(cuda_words, spaced) || word.starts_with("__")) return TokenKind::cuda;
  return after.starts_with('(') || after.starts_with("<<<") ? TokenKind::function
                                                            : TokenKind::plain;
}

TokenKind kind_of(const Lexeme& lexeme, std::string_view after) {
  switch (lexeme.kind) {
    case Lexeme::Kind::word:
      return kind_of_word(lexeme.text, after);
    case Lexeme::Kind::number:
      return TokenKind::number;
    case Lexeme::Kind::quoted:
      return TokenKind::string;
    case Lexeme::Kind::comment:
      return TokenKind::comment;
    case Lexeme::Kind::directive:
      return TokenKind::preprocessor;
    case Lexeme::Kind::launch_bracket:
      return TokenKind::cuda;
    case Lexeme::Kind::space:
    case Lexeme::Kind::mark:
      break;
  }
  return TokenKind::plain;
}

CodeLine highlight_line(CppLexer& lexer, std::string_view text) {
  CodeLine tokens;
  for (const Lexeme& lexeme : lexer.split(text)) {
    text.remove_prefix(lexeme.text.size());
    const TokenKind kind = kind_of(lexeme, text);
    if (tokens.empty() || tokens.back().kind != kind) tokens.push_back({kind, ""});
    tokens.back().text += lexeme.text;
  }
  return tokens;
}

}  // namespace

std::vector<CodeLine> highlight(std::string_view source) {
  constexpr std::size_t longest_line = 2000;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  CppLexer lexer;
  std::vector<CodeLine> lines;
  while (!source.empty()) {
    lines.push_back(
        highlight_line(lexer, ellipsize(printable_line(take_line(source)), longest_line)));
  }
  return lines;
}

std::string plain_text(const CodeLine& line) {
  std::string text;
  for (const Token& token : line) text += token.text;
  return text;
}

}  // namespace casebook::evidence
