#include "viewer/state/line_breaks.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace casebook::viewer {
namespace {

constexpr std::size_t narrowest = 8;
constexpr std::size_t hanging_indent = 4;
constexpr std::size_t deep_indent = 12;

bool is_word_byte(char byte) {
  return (byte & 0x80) != 0 || byte == '_' || std::isalnum(byte) != 0;
}

/// Where the row that starts at `first` should end.
std::size_t row_end(const std::string& text, std::size_t first, std::size_t room) {
  std::size_t limit = first + room;
  if (limit >= text.size()) return text.size();
  const std::string_view row = std::string_view(text).substr(first, room + 1);
  for (const std::string_view gap : {"; ", ", ", " "}) {
    const std::size_t found = row.rfind(gap);
    if (found != std::string_view::npos && found > room / 2) return first + found + gap.size();
  }
  const std::size_t length = length_outside_names(std::string_view(text).substr(first), room);
  // A row of nothing but the indent would gain nothing.
  if (length > 0 && text.find_first_not_of(' ', first) < first + length) return first + length;
  while (limit > first + 1 && (text[limit] & 0xc0) == 0x80) --limit;  // not inside a character
  return limit;
}

}  // namespace

std::size_t length_outside_names(std::string_view text, std::size_t most) {
  if (most >= text.size()) return text.size();
  while (most > 0 && is_word_byte(text[most - 1]) && is_word_byte(text[most])) --most;
  return most;
}

std::vector<CodePiece> break_code(const evidence::CodeLine& code, std::size_t width) {
  width = std::max(width, narrowest);
  std::size_t length = 0;
  for (const evidence::Token& token : code) length += token.text.size();
  if (length <= width) return {{0, length, 0}};

  const std::string text = plain_text(code);
  const std::size_t spaces = std::min(text.find_first_not_of(' '), length);
  // A deep indent only aligns a continuation, and is better given up than the line broken.
  if (spaces > deep_indent && length - spaces + deep_indent <= width) {
    return {{spaces, length, width - (length - spaces)}};
  }
  const std::size_t indent = std::min(spaces + hanging_indent, width / 2);
  std::vector<CodePiece> pieces;
  const std::size_t start = spaces > width / 2 && spaces < length ? spaces : 0;
  for (std::size_t first = start; first < length; first = pieces.back().end) {
    const std::size_t margin = first == 0 ? 0 : indent;
    pieces.push_back({first, row_end(text, first, width - margin), margin});
  }
  return pieces;
}

CodePiece changed_part(const evidence::CodeLine& line, const evidence::CodeLine& other) {
  const std::string text = plain_text(line);
  const std::string theirs = plain_text(other);
  const auto [from, their_from] =
      std::mismatch(text.begin(), text.end(), theirs.begin(), theirs.end());
  const auto to = std::mismatch(text.rbegin(), std::reverse_iterator(from), theirs.rbegin(),
                                std::reverse_iterator(their_from))
                      .first.base();
  CodePiece part{std::size_t(from - text.begin()), std::size_t(to - text.begin())};
  if (part.first == part.end) return {};
  while (part.first > 0 && is_word_byte(text[part.first]) && is_word_byte(text[part.first - 1]))
    --part.first;
  while (part.end < text.size() && is_word_byte(text[part.end]) && is_word_byte(text[part.end - 1]))
    ++part.end;
  const std::size_t visible = text.size() - std::min(text.find_first_not_of(' '), text.size());
  return 4 * (part.end - part.first) > 3 * visible ? CodePiece{} : part;
}

}  // namespace casebook::viewer
