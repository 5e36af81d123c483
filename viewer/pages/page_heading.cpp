#include <fmt/format.h>

#include "viewer/pages/pages.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {

void page_heading(Column& column, std::string_view name, Color color, std::string_view headline,
                  const evidence::Place& place, std::span<const Button> buttons) {
  Rect row = column.take(column.px(24));
  put_text(column, row.left, row, name, {Font::strong, color});
  if (place.shown_line > 0) {
    const std::string label = fmt::format("line {}", place.shown_line);
    const Rect area{row.right - pill_width(column.ui, label), row.top, row.right, row.bottom};
    put_pill(column, area.left, area, label, color);
    if (control(column, area, {.action = Action::show_place, .place = place})) {
      column.ui.tooltip = Tooltip{area, place.text};
    }
    row.right = area.left - column.px(6);
  }
  put_buttons_right(column, row, buttons);
  column.gap(2);
  if (!headline.empty()) balanced_paragraph(column, headline, {Font::heading});
  column.gap(12);
}

}  // namespace casebook::viewer
