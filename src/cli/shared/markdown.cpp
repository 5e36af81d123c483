#include "cli/shared/markdown.hpp"

#include <fmt/format.h>

#include <string>

#include "cli/shared/console.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

/// "[text](address)" becomes "text (address)".
std::string with_plain_links(std::string_view prose) {
  std::string plain;
  for (const markdown::Span& span : markdown::read_spans(prose)) {
    const bool is_link = span.kind == markdown::Span::Kind::link;
    plain += is_link ? fmt::format("{} ({})", span.text, span.address) : std::string(span.written);
  }
  return plain;
}

void print_lines(std::string_view text, std::string_view indent, Style style) {
  for (const std::string_view line : split_lines(text)) {
    fmt::print("{}{}\n", indent, paint(style, line));
  }
}

}  // namespace

void print_markdown(std::span<const markdown::Block> blocks) {
  using Kind = markdown::Block::Kind;
  for (const markdown::Block& block : blocks) {
    if (block.kind == Kind::details) continue;
    if (block.after_blank) fmt::print("\n");
    if (block.kind == Kind::code) {
      print_lines(block.text, "    ", Style::cyan);
    } else if (block.kind == Kind::verbatim) {
      print_lines(block.text, "", Style::plain);
    } else if (block.kind == Kind::heading) {
      print_paragraph(block.text, 0, Style::bold);
    } else {
      print_beside(block.marker, block.marker.size(), with_plain_links(block.text));
    }
  }
}

}  // namespace casebook::cli
