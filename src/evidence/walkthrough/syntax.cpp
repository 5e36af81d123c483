#include "evidence/walkthrough/syntax.hpp"

#include <algorithm>
#include <cctype>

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

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

TokenKind kind_of_word(std::string_view word, std::string_view after) {
  const std::string spaced = " " + std::string(word) + " ";
  if (contains(keyword_words, spaced)) return TokenKind::keyword;
  if (contains(type_words, spaced) || word.ends_with("_t")) return TokenKind::type;
  if (contains(cuda_words, spaced) || word.starts_with("__")) return TokenKind::cuda;
  return after.starts_with('(') || after.starts_with("<<<") ? TokenKind::function
                                                            : TokenKind::plain;
}

std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text.front()) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    const bool exponent_sign = (c == '+' || c == '-') && !text.starts_with("0x") &&
                               (text[at - 1] == 'e' || text[at - 1] == 'E');
    if (!is_word_character(c) && c != '.' && c != '\'' && !exponent_sign) break;
  }
  return at;
}

class Highlighter {
 public:
  CodeLine line(std::string_view text) {
    CodeLine tokens;
    const bool includes = trim(text).starts_with("#include");
    for (bool first = true; !text.empty();) {
      const auto [kind, length] = next(text, first, includes);
      first = first && text.front() == ' ';
      if (tokens.empty() || tokens.back().kind != kind) tokens.push_back({kind, ""});
      tokens.back().text += text.substr(0, length);
      text.remove_prefix(length);
    }
    return tokens;
  }

 private:
  std::pair<TokenKind, std::size_t> next(std::string_view text, bool first, bool includes) {
    const char c = text.front();
    if (in_comment_ || text.starts_with("/*")) {
      const std::size_t end = text.find("*/", in_comment_ ? 0 : 2);
      in_comment_ = end == std::string_view::npos;
      return {TokenKind::comment, in_comment_ ? text.size() : end + 2};
    }
    const auto word_end = [&](std::size_t from) -> std::size_t {
      return std::find_if_not(text.begin() + from, text.end(), is_word_character) - text.begin();
    };
    if (text.starts_with("//")) return {TokenKind::comment, text.size()};
    if (c == '#' && first) return {TokenKind::preprocessor, word_end(1)};
    if (c == '<' && includes)
      return {TokenKind::string, std::min(text.find('>'), text.size() - 1) + 1};
    if (c == '"' || c == '\'') return {TokenKind::string, quoted_length(text)};
    if (c >= '0' && c <= '9') return {TokenKind::number, number_length(text)};
    if (text.starts_with("<<<") || (in_launch_ && text.starts_with(">>>"))) {
      in_launch_ = c == '<';
      return {TokenKind::cuda, 3};
    }
    if (!is_word_character(c)) return {TokenKind::plain, 1};
    const std::size_t length = word_end(0);
    return {kind_of_word(text.substr(0, length), text.substr(length)), length};
  }

  bool in_comment_ = false;
  bool in_launch_ = false;
};

}  // namespace

std::vector<CodeLine> highlight(std::string_view source) {
  constexpr std::size_t longest_line = 2000;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  Highlighter highlighter;
  std::vector<CodeLine> lines;
  while (!source.empty()) {
    lines.push_back(highlighter.line(ellipsize(printable_line(take_line(source)), longest_line)));
  }
  return lines;
}

std::string plain_text(const CodeLine& line) {
  std::string text;
  for (const Token& token : line) text += token.text;
  return text;
}

}  // namespace casebook::evidence
