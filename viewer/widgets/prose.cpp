#include "viewer/widgets/prose.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "evidence/render/page_writer.hpp"
#include "support/markdown_table.hpp"
#include "support/text.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

void list_item(Column& column, const markdown::Block& item, const TextStyle& style) {
  const Ui& ui = column.ui;
  const float left = column.left + (is_nested(item) ? ui.px(24) : 0);
  const Rect row{left, column.y, column.right, column.y + line_height(ui, style.font)};
  float end = left + ui.px(22);
  if (item.marker.ends_with(". ")) {
    end = std::max(end, put_text(column, left, row, trim(item.marker), style) + ui.px(6));
  } else {
    const float middle = std::round(row.centre().y);
    fill(column, Rect{left + ui.px(6), middle, left + ui.px(6), middle}.grown(ui.px(2), ui.px(2)),
         ui.colors.muted, 2);
  }
  Column text = column.indented(std::round(end - column.left));
  paragraph(text, item.text, style);
  column.y = text.y;
}

/// The columns share the width as their words do, and the cells wrap.
void prose_table(Column& column, const markdown::Table& table) {
  const Ui& ui = column.ui;
  const float gap = ui.px(16);
  panel(column, card_style(ui.colors), [&](Column& inner) {
    const float room =
        std::max(1.0F, inner.width() - gap * static_cast<float>(table.widths.size()));
    const std::vector<std::size_t> widths =
        table.widths_within(static_cast<std::size_t>(room / width_of(ui, Font::code_small, "0")));
    const auto total =
        static_cast<float>(std::accumulate(widths.begin(), widths.end(), std::size_t{0}));
    for (const std::vector<std::string>& cells : table.rows) {
      const bool is_header = &cells == table.rows.data();
      if (!is_header) {
        inner.gap(5);
        fill(inner, inner.take(1), ui.colors.border);
        inner.gap(5);
      }
      const float top = inner.y;
      float left = inner.left;
      for (std::size_t at = 0; at < cells.size(); ++at) {
        const float right = left + std::round(room * static_cast<float>(widths[at]) / total);
        Column cell = inner.within({left, top, right});
        paragraph(cell, cells[at],
                  {Font::small, is_header ? ui.colors.faint : ui.colors.text, Markup::prose});
        inner.y = std::max(inner.y, cell.y);
        left = right + gap;
      }
    }
  });
}

}  // namespace

void prose(Column& column, std::span<const markdown::Block> parts, Font font, Color color) {
  using Part = markdown::Block::Kind;
  const Palette& colors = column.ui.colors;
  const TextStyle style{font, color, Markup::prose};
  for (const markdown::Block& part : parts) {
    if (&part != parts.data()) column.gap(part.kind == Part::item || font != Font::body ? 4 : 10);
    if (part.kind == Part::item) {
      list_item(column, part, style);
    } else if (part.kind == Part::heading) {
      if (&part != parts.data()) column.gap(14);
      paragraph(column, part.text,
                {part.marker.size() == 1 ? Font::heading : Font::strong, color, Markup::prose});
    } else if (const auto table =
                   markdown::Table::read(part.kind == Part::verbatim ? part.text : "");
               !table.rows.empty()) {
      prose_table(column, table);
    } else if (part.kind == Part::code || part.kind == Part::verbatim) {
      panel(column, {colors.source, colors.border, 10, 6}, [&](Column& inner) {
        for (const std::string_view line : split_lines(part.text)) {
          paragraph(inner, line, {Font::code_small, 0, Markup::numbers});
        }
      });
    } else if (part.kind == Part::paragraph) {
      paragraph(column, part.text, style);
    }
  }
}

void prose(Column& column, std::string_view text, Font font, Color color) {
  prose(column, evidence::short_prose(text), font, color);
}

}  // namespace casebook::viewer
