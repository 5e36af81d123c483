#include "support/markdown_table.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace casebook::markdown {
namespace {

std::vector<std::string> table_cells(std::string_view row) {
  std::vector<std::string> cells(1);
  for (row.remove_prefix(1); !row.empty(); row.remove_prefix(1)) {
    if (row.front() == '|') {
      cells.emplace_back();
      continue;
    }
    if (row.starts_with("\\|")) row.remove_prefix(1);
    cells.back() += row.front();
  }
  if (cells.back().empty()) cells.pop_back();
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

}  // namespace

Table Table::read(std::string_view text) {
  Table table;
  for (const std::string_view line : split_lines(text)) {
    if (!trim(line).starts_with('|')) return {};
    if (line.find_first_not_of("|-: ") == line.npos) continue;
    const std::vector<std::string>& cells = table.rows.emplace_back(table_cells(trim(line)));
    table.widths.resize(std::max(table.widths.size(), cells.size()));
    for (std::size_t at = 0; at < cells.size(); ++at) {
      table.widths[at] = std::max(table.widths[at], text_width(cells[at]));
    }
  }
  for (std::vector<std::string>& cells : table.rows) cells.resize(table.widths.size());
  return table;
}

std::vector<std::size_t> Table::widths_within(std::size_t room) const {
  // A word is never broken.
  std::vector<std::size_t> least(widths.size(), 1);
  for (const std::vector<std::string>& cells : rows) {
    for (std::size_t at = 0; at < cells.size(); ++at) {
      for (const std::string& word : wrap_text(cells[at], 1)) {
        least[at] = std::max(least[at], text_width(word));
      }
    }
  }
  std::vector<std::size_t> fitted = widths;
  for (std::size_t limit = room; limit > 0; --limit) {
    for (std::size_t at = 0; at < fitted.size(); ++at) {
      fitted[at] = std::max(least[at], std::min(widths[at], limit));
    }
    if (std::accumulate(fitted.begin(), fitted.end(), std::size_t{0}) <= room) break;
  }
  return fitted;
}

}  // namespace casebook::markdown
