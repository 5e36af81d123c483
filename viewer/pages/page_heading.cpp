#include <fmt/core.h>

#include "viewer/pages/pages.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {
namespace {

/// As narrow as it can be on the same number of lines, so that no word is left alone on the last.
void balanced_headline(Column& column, std::string_view headline) {
  const Contents text = [&](Column& part) { paragraph(part, headline, {Font::heading}); };
  const float height = height_of(column, text);
  Column narrow = column;
  const float step = std::round(column.width() / 10);
  for (int tries = 0; tries < 4 && height > line_height(column.ui, Font::heading); ++tries) {
    if (height_of(narrow.within({narrow.left, 0, narrow.right - step}), text) > height) break;
    narrow.right -= step;
  }
  text(narrow);
  column.y = narrow.y;
}

}  // namespace

void page_heading(Column& column, std::string_view name, Color color, std::string_view headline,
                  const evidence::Place& place) {
  const Rect row = column.take(column.px(24));
  put_text(column, row.left, row, name, {Font::strong, color});
  if (place.shown_line > 0) {
    const std::string label = fmt::format("line {}", place.shown_line);
    const Rect area{row.right - pill_width(column.ui, label), row.top, row.right, row.bottom};
    put_pill(column, area.left, area, label, color);
    if (control(column, area, {.action = Action::show_place, .place = place})) {
      column.ui.tooltip = Tooltip{area, place.text};
    }
  }
  column.gap(2);
  if (!headline.empty()) balanced_headline(column, headline);
  column.gap(12);
}

}  // namespace casebook::viewer
