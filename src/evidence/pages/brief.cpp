#include "evidence/pages/composer.hpp"
#include "support/markdown_table.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// A table's rows get even columns in place of their bars. Other lines stay as they are.
std::vector<std::string> aligned_lines(std::string_view text) {
  const markdown::Table table = markdown::Table::read(text);
  if (table.rows.empty()) {
    const std::vector<std::string_view> plain = split_lines(text);
    return {plain.begin(), plain.end()};
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& cells : table.rows) {
    std::string line;
    std::size_t column = 0;
    for (const std::string& cell : cells) {
      line.append(cell).append(table.widths[column++] - text_width(cell) + 3, ' ');
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return lines;
}

}  // namespace

void add_brief(Composer& out, std::span<const markdown::Block> brief) {
  using Part = markdown::Block::Kind;
  for (const markdown::Block& part : brief) {
    if (part.kind == Part::heading) {
      if (part.marker != "#")
        out.add(block::Heading{part.text == "Task" ? "Your task" : part.text});
    } else if (part.kind == Part::paragraph) {
      out.add(block::Paragraph{part.text});
    } else if (part.kind != Part::item) {
      out.add(block::Listing{aligned_lines(part.text)});
    } else if (auto* const list = std::get_if<block::Bullets>(&out.page.blocks.back())) {
      list->items.push_back(part.text);
    } else {
      out.add(block::Bullets{{part.text}, Tone::lively});
    }
  }
}

}  // namespace casebook::evidence
