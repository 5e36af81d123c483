#include "viewer/state/draft.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "viewer/state/typing.hpp"

namespace casebook::viewer {
namespace {

bool begins_character(char byte) { return (byte & 0xc0) != 0x80; }

/// Where the text's character of that number begins; its size, if it has too few.
std::size_t byte_of_column(std::string_view text, std::size_t column) {
  std::size_t at = 0;
  while (at < text.size() && (!begins_character(text[at]) || column-- > 0)) ++at;
  return at;
}

}  // namespace

std::vector<TextRow> text_rows(std::string_view text, std::size_t columns) {
  std::vector<TextRow> rows;
  for (std::size_t first = 0;;) {
    const std::string_view line = text.substr(first, text.find('\n', first) - first);
    const std::size_t fitting = byte_of_column(line, std::max<std::size_t>(columns, 1));
    const std::size_t space = line.rfind(' ', fitting);
    const bool wraps = fitting < line.size();
    const std::size_t end = first + (wraps && space != line.npos ? space + 1 : fitting);
    rows.push_back({first, end});
    if (!wraps && end == text.size()) return rows;
    first = wraps ? end : end + 1;
  }
}

bool Draft::is_one_line() const {
  using enum evidence::NotesEdit::Kind;
  return edit.kind == title || edit.kind == headline;
}

std::size_t Draft::cursor_row(const std::vector<TextRow>& rows) const {
  return std::ranges::upper_bound(rows, cursor, {}, &TextRow::first) - rows.begin() - 1;
}

bool Draft::insert(std::string_view text) {
  std::string added = printable(text);
  if (is_one_line()) std::ranges::replace(added, '\n', ' ');
  if (edit.text.size() + added.size() > most_bytes) return false;
  edit.text.insert(cursor, added);
  cursor += added.size();
  return true;
}

void Draft::move_to(std::size_t row, std::size_t column) {
  const std::vector<TextRow> rows = text_rows(edit.text, columns);
  row = std::min(row, rows.size() - 1);
  const auto [first, end] = rows[row];
  cursor = first + byte_of_column(std::string_view(edit.text).substr(first, end - first), column);
  // The end of a wrapped row is the start of the next.
  if (row + 1 < rows.size() && cursor == rows[row + 1].first) press("Left");
}

bool Draft::press(std::string_view key) {
  if (key == "Enter" || key == "Shift+Enter") return insert("\n");
  if (key == "Up" || key == "Down" || key == "Home" || key == "End") {
    const std::vector<TextRow> rows = text_rows(edit.text, columns);
    const std::size_t row = cursor_row(rows);
    const auto column = std::ranges::count_if(
        std::string_view(edit.text).substr(rows[row].first, cursor - rows[row].first),
        begins_character);
    if (key == "Home" || key == "End") {
      move_to(row, key == "Home" ? 0 : SIZE_MAX);
    } else {
      move_to(key == "Up" ? std::max<std::size_t>(row, 1) - 1 : row + 1, column);
    }
    return true;
  }
  // A longer text from the file can still be shortened.
  Typing line{{.text = std::move(edit.text)}, cursor, most_bytes};
  const bool fits = line.press(key);
  edit.text = std::move(line.on_enter.text);
  cursor = line.cursor;
  return fits;
}

bool is_draft_key(std::string_view key) {
  return is_typing_key(key) || key == "Enter" || key == "Shift+Enter" || key == "Up" ||
         key == "Down";
}

}  // namespace casebook::viewer
