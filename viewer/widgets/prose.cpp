#include "viewer/widgets/prose.hpp"

#include "evidence/render/page_writer.hpp"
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

}  // namespace

void prose(Column& column, std::span<const markdown::Block> parts, Font font, Color color) {
  using Part = markdown::Block::Kind;
  const Palette& colors = column.ui.colors;
  const TextStyle style{font, color, Markup::prose};
  for (const markdown::Block& part : parts) {
    if (&part != parts.data()) column.gap(part.kind == Part::item || font != Font::body ? 4 : 10);
    if (part.kind == Part::item) {
      list_item(column, part, style);
    } else if (part.kind == Part::code) {
      panel(column, {colors.source, colors.border, 10, 6}, [&](Column& inner) {
        for (const std::string_view line : split_lines(part.text)) {
          paragraph(inner, line, {Font::code_small, 0, Markup::numbers});
        }
      });
    } else {
      paragraph(column, part.text, style);
    }
  }
}

void prose(Column& column, std::string_view text, Font font, Color color) {
  prose(column, evidence::short_prose(text), font, color);
}

}  // namespace casebook::viewer
