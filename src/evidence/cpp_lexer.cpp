#include "evidence/cpp_lexer.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace casebook::evidence {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::size_t word_end(std::string_view text, std::size_t from) {
  return std::find_if_not(text.begin() + from, text.end(), is_word_character) - text.begin();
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

}  // namespace

std::vector<Lexeme> CppLexer::split(std::string_view line) {
  std::vector<Lexeme> lexemes;
  const bool includes = trim(line).starts_with("#include");
  for (bool is_first = true; !line.empty();) {
    const Lexeme& lexeme = lexemes.emplace_back(next(line, is_first, includes));
    is_first = is_first && lexeme.kind == Lexeme::Kind::space;
    line.remove_prefix(lexeme.text.size());
  }
  return lexemes;
}

Lexeme CppLexer::next(std::string_view text, bool is_first, bool includes) {
  using enum Lexeme::Kind;
  const auto take = [&](Lexeme::Kind kind, std::size_t length) {
    return Lexeme{kind, text.substr(0, length)};
  };
  const char c = text.front();
  if (in_comment_ || text.starts_with("/*")) {
    const std::size_t end = text.find("*/", in_comment_ ? 0 : 2);
    in_comment_ = end == std::string_view::npos;
    return take(comment, in_comment_ ? text.size() : end + 2);
  }
  if (text.starts_with("//")) return {comment, text};
  if (std::isspace(static_cast<unsigned char>(c)) != 0) return take(space, 1);
  if (c == '#' && is_first) return take(directive, word_end(text, 1));
  if (c == '<' && includes) return take(quoted, std::min(text.find('>'), text.size() - 1) + 1);
  if (c == '"' || c == '\'') return take(quoted, quoted_length(text));
  if (c >= '0' && c <= '9') return take(number, number_length(text));
  if (text.starts_with("<<<") || (in_launch_ && text.starts_with(">>>"))) {
    in_launch_ = c == '<';
    return take(launch_bracket, 3);
  }
  if (is_word_character(c)) return take(word, word_end(text, 0));
  const bool is_arrow = text.starts_with("->") && !text.starts_with("->>>");
  return take(mark, is_arrow || text.starts_with("::") ? 2 : 1);
}

}  // namespace casebook::evidence
