#include "viewer/state/line_breaks.hpp"

#include <algorithm>
#include <string>

namespace casebook::viewer {
namespace {

constexpr std::size_t narrowest = 8;
constexpr std::size_t hanging_indent = 4;

/// Where the row that starts at `first` should end.
std::size_t row_end(const std::string& text, std::size_t first, std::size_t room) {
  std::size_t limit = first + room;
  if (limit >= text.size()) return text.size();
  const std::string_view row = std::string_view(text).substr(first, room + 1);
  for (const std::string_view gap : {"; ", ", ", " "}) {
    const std::size_t found = row.rfind(gap);
    if (found != std::string_view::npos && found > room / 2) return first + found + gap.size();
  }
  while (limit > first + 1 && (text[limit] & 0xc0) == 0x80) --limit;  // not inside a character
  return limit;
}

}  // namespace

std::vector<CodePiece> break_code(const evidence::CodeLine& code, std::size_t width) {
  width = std::max(width, narrowest);
  std::size_t length = 0;
  for (const evidence::Token& token : code) length += token.text.size();
  if (length <= width) return {{0, length, 0}};

  const std::string text = plain_text(code);
  const std::size_t indent =
      std::min(std::min(text.find_first_not_of(' '), length) + hanging_indent, width / 2);
  std::vector<CodePiece> pieces;
  for (std::size_t first = 0; first < length; first = pieces.back().end) {
    const std::size_t margin = first == 0 ? 0 : indent;
    pieces.push_back({first, row_end(text, first, width - margin), margin});
  }
  return pieces;
}

}  // namespace casebook::viewer
