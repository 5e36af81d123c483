#include "cli/shared/markdown.hpp"

#include <fmt/format.h>

#include <string>

#include "cli/shared/console.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

std::string without_details(std::string text) {
  constexpr std::string_view closing = "</details>";
  for (std::size_t start = 0; (start = text.find("<details", start)) != text.npos;) {
    const std::size_t end = text.find(closing, start);
    text.erase(start, end == text.npos ? end : end + closing.size() - start);
  }
  return text;
}

/// "[text](address)" becomes "text (address)".
std::string with_plain_links(std::string text) {
  for (std::size_t middle = 0; (middle = text.find("](http", middle)) != text.npos;) {
    const std::size_t start = text.rfind('[', middle);
    text[middle] = ' ';
    if (start != text.npos) text.erase(start, 1);
  }
  return text;
}

/// How far a list item's text is from the margin; 0 for another line.
std::size_t list_indent(std::string_view line) {
  if (line.starts_with("- ") || line.starts_with("* ")) return 2;
  const std::size_t digits = line.find_first_not_of("0123456789");
  return digits != 0 && digits != line.npos && line.substr(digits, 2) == ". " ? digits + 2 : 0;
}

void flush_paragraph(std::string& paragraph) {
  if (paragraph.empty()) return;
  const std::size_t indent = list_indent(paragraph);
  print_beside(paragraph.substr(0, indent), indent, with_plain_links(paragraph.substr(indent)));
  paragraph.clear();
}

}  // namespace

void print_markdown(std::string_view text) {
  const std::string shown = without_details(std::string(text));
  std::string paragraph;
  bool in_code = false;
  for (const std::string_view line : split_lines(trim(shown))) {
    const bool is_fence = trim(line).starts_with("```");
    const bool as_it_is = in_code || line.empty() || line.starts_with('|') ||
                          (paragraph.empty() && line.starts_with("    "));
    if (is_fence || as_it_is || line.starts_with('#') || list_indent(line) != 0) {
      flush_paragraph(paragraph);
    }
    if (is_fence) {
      in_code = !in_code;
    } else if (as_it_is) {
      fmt::print("{}{}\n", in_code ? "    " : "",
                 paint(in_code ? Style::cyan : Style::plain, line));
    } else if (line.starts_with('#')) {
      print_paragraph(trim(line.substr(std::min(line.find(' '), line.size()))), 0, Style::bold);
    } else {
      paragraph.append(paragraph.empty() ? "" : " ").append(trim(line));
    }
  }
  flush_paragraph(paragraph);
}

}  // namespace casebook::cli
