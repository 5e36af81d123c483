#include <algorithm>

#include "evidence/pages/composer.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::vector<std::string_view> table_cells(std::string_view row) {
  std::vector<std::string_view> cells;
  for (row = trim(row).substr(1); !row.empty();) {
    const std::size_t end = std::min(row.find('|'), row.size());
    cells.push_back(trim(row.substr(0, end)));
    row.remove_prefix(std::min(end + 1, row.size()));
  }
  return cells;
}

/// A table's rows get even columns in place of their bars. Other lines stay as they are.
std::vector<std::string> aligned_lines(std::string_view text) {
  std::vector<std::string_view> rows = split_lines(text);
  const auto is_row = [](std::string_view row) { return trim(row).starts_with('|'); };
  if (!std::all_of(rows.begin(), rows.end(), is_row)) return {rows.begin(), rows.end()};
  std::erase_if(rows,
                [](std::string_view row) { return row.find_first_not_of("|-: ") == row.npos; });

  std::vector<std::size_t> widths;
  for (const std::string_view row : rows) {
    const std::vector<std::string_view> cells = table_cells(row);
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t at = 0; at < cells.size(); ++at) {
      widths[at] = std::max(widths[at], text_width(cells[at]));
    }
  }
  std::vector<std::string> lines;
  for (const std::string_view row : rows) {
    std::string line;
    std::size_t column = 0;
    for (const std::string_view cell : table_cells(row)) {
      line.append(cell).append(widths[column++] - text_width(cell) + 3, ' ');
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
