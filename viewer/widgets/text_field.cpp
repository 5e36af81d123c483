#include "viewer/widgets/text_field.hpp"

#include <algorithm>

#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

void text_field(const Column& column, const Rect& area, const Typing& typing, Font font,
                std::string_view prompt) {
  if (!column.shows(area)) return;
  const Palette& colors = column.ui.colors;
  fill(column, area, colors.source, 7);
  outline(column, area, colors.accent, 7);

  const Rect inside = area.grown(-column.px(10), 0);
  const std::string_view text = typing.on_enter.text;
  const float to_cursor = std::round(width_of(column.ui, font, text.substr(0, typing.cursor)));
  const float left = std::min(inside.left, inside.right - to_cursor - column.px(2));
  column.draw->PushClipRect(inside.min(), inside.max(), true);
  if (text.empty()) {
    put_fitted(column, inside.grown(-column.px(4), 0), prompt, {font, colors.faint});
  } else {
    put_text(column, left, inside, text, {font});
  }
  fill(column,
       {left + to_cursor, area.top + column.px(7), left + to_cursor + std::max(1.0F, column.px(1)),
        area.bottom - column.px(7)},
       colors.accent);
  column.draw->PopClipRect();
}

}  // namespace casebook::viewer
