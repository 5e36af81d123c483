#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

namespace casebook {
namespace {

struct CodePoint {
  std::int32_t value = 0;  ///< 0 also for a byte that is not UTF-8
  std::size_t bytes = 1;

  std::size_t width() const { return value == 0 ? 1 : utf8proc_charwidth(value); }
};

CodePoint first_code_point(std::string_view text) {
  std::int32_t value = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                      std::ssize(text), &value);
  return bytes > 0 ? CodePoint{value, static_cast<std::size_t>(bytes)} : CodePoint{};
}

/// The longest start that fits. Marks of no width count against a limit of bytes, so that a flood
/// of them is cut too.
std::string_view start_within(std::string_view text, std::size_t width) {
  constexpr std::size_t most_bytes_a_column = 16;
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size() && end / most_bytes_a_column < width;) {
    const CodePoint point = first_code_point(text.substr(end));
    if ((used += point.width()) > width) break;
    end += point.bytes;
  }
  return text.substr(0, end);
}

bool steers_display(std::int32_t value) {
  return (value >= 0x80 && value < 0xa0) || (value >= 0x2028 && value <= 0x202e) ||
         (value >= 0x2066 && value <= 0x2069);
}

}  // namespace

std::string printable_line(std::string_view text) {
  std::string result;
  std::size_t column = 0;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (point.value == '\t') {
      result.append(4 - column % 4, ' ');
      column += 4 - column % 4;
    } else if (point.value < 0x20 || point.value == 0x7f) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      ++column;
    } else if (steers_display(point.value)) {
      result += fmt::format("\\u{:04x}", point.value);
      ++column;
    } else {
      result += text.substr(0, point.bytes);
      column += point.width();
    }
    text.remove_prefix(point.bytes);
  }
  return result;
}

std::string printable(std::string_view text) {
  const bool ends_line = text.ends_with('\n');
  std::string result;
  while (!text.empty()) {
    result += printable_line(take_line(text));
    if (!text.empty() || ends_line) result += '\n';
  }
  return result;
}

std::size_t text_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    width += point.width();
    text.remove_prefix(point.bytes);
  }
  return width;
}

std::string ellipsize(std::string_view text, std::size_t width) {
  if (start_within(text, width).size() == text.size()) return std::string(text);
  return std::string(start_within(text, width - std::min<std::size_t>(width, 3))) + "...";
}

std::vector<std::string> wrap_text(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::string_view rest : split_lines(text)) {
    lines.emplace_back();
    while (!(rest = trim(rest)).empty()) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      rest.remove_prefix(word.size());
      if (!lines.back().empty() && text_width(lines.back()) + 1 + text_width(word) > width) {
        lines.emplace_back();
      }
      if (!lines.back().empty()) lines.back() += ' ';
      lines.back() += word;
    }
  }
  return lines;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(take_line(text));
  return lines;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace casebook
