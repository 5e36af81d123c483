#include "cli/shared/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "cli/shared/console.hpp"
#include "support/markdown_table.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

/// "[text](address)" becomes "text (address)", and "**text**" loses a pair of asterisks.
std::string with_plain_links(std::string_view prose) {
  std::string plain;
  for (const markdown::Span& span : markdown::read_spans(prose)) {
    if (span.kind == markdown::Span::Kind::link) {
      plain += fmt::format("{} ({})", span.text, span.address);
    } else {
      plain += span.kind == markdown::Span::Kind::emphasis ? fmt::format("*{}*", span.text)
                                                           : std::string(span.written);
    }
  }
  return plain;
}

void print_lines(std::string_view text, std::string_view indent, Style style) {
  for (const std::string_view line : split_lines(text)) {
    fmt::print("{}{}\n", line.empty() ? "" : indent, paint(style, line));
  }
}

/// In even columns, whose cells wrap so that the table fits the terminal.
void print_table(const markdown::Table& table) {
  constexpr std::size_t gap = 2;
  const std::size_t whole = std::clamp<std::size_t>(terminal_width(stdout), 40, 100);
  const std::vector<std::size_t> widths =
      table.widths_within(whole - std::min(whole - 1, gap * table.widths.size()));
  for (const std::vector<std::string>& cells : table.rows) {
    std::vector<std::string> lines;
    std::size_t start = gap;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::vector<std::string> parts =
          wrap_text(with_plain_links(cells[column]), widths[column]);
      lines.resize(std::max(lines.size(), parts.size()));
      for (std::size_t row = 0; row < parts.size(); ++row) {
        lines[row].append(start - std::min(start, text_width(lines[row])), ' ') += parts[row];
      }
      start += widths[column] + gap;
    }
    const Style style = &cells == table.rows.data() ? Style::bold : Style::plain;
    for (const std::string& line : lines) fmt::print("{}\n", paint(style, line));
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
      const markdown::Table table = markdown::Table::read(printable(block.text));
      table.rows.empty() ? print_lines(block.text, "", Style::plain) : print_table(table);
    } else if (block.kind == Kind::heading) {
      print_paragraph(block.text, 0, Style::bold);
    } else {
      print_beside(block.marker, block.marker.size(), with_plain_links(block.text));
    }
  }
}

}  // namespace casebook::cli
