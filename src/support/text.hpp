#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace casebook {

/// Text from a log or a user, made safe to show: valid UTF-8, tabs as spaces, and each other
/// control or direction-changing character spelt out, as in `\x1b`. Newlines stay, and CRLF becomes
/// one.
std::string printable(std::string_view text);

/// The same on one line: a newline is spelt out too.
std::string printable_line(std::string_view text);

/// In a terminal's columns: a Chinese character takes two, and a combining accent none.
std::size_t text_width(std::string_view text);

/// At most `width` columns, ending in "..." if some were cut.
std::string ellipsize(std::string_view text, std::size_t width);

/// Breaks at spaces and newlines. A longer word gets a line of its own.
std::vector<std::string> wrap_text(std::string_view text, std::size_t width);

/// Of ASCII letters.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// Removes the first line from `text`, and returns it without its LF or CRLF.
std::string_view take_line(std::string_view& text);

std::vector<std::string_view> split_lines(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// "1 error", "2 errors"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace casebook
