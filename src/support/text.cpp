#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace casebook {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

struct CodePoint {
  std::uint32_t value = 0;
  std::size_t bytes = 0;  ///< 0 if the text is not UTF-8 here
};

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < bytes) return {};
  std::uint32_t value = lead & (0x7fu >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!is_continuation(byte)) return {};
    value = value << 6 | (static_cast<unsigned char>(byte) & 0x3fu);
  }
  const std::uint32_t least = bytes == 2 ? 0x80 : bytes == 3 ? 0x800 : 0x10000;
  if (value < least || value > 0x10ffff || (value >= 0xd800 && value < 0xe000)) return {};
  return {value, bytes};
}

bool steers_display(std::uint32_t value) {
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
      column += 3 - column % 4;
    } else if (point.value < 0x20 || point.value == 0x7f) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (steers_display(point.value)) {
      result += fmt::format("\\u{:04x}", point.value);
    } else {
      result += text.substr(0, point.bytes);
    }
    ++column;
    text.remove_prefix(std::max<std::size_t>(point.bytes, 1));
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
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string ellipsize(std::string_view text, std::size_t width) {
  if (text_width(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; kept + 3 < width; ++kept) {
    do ++end;
    while (is_continuation(text[end]));
  }
  return std::string(text.substr(0, end)) + "...";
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
