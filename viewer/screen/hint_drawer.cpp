#include <fmt/format.h>

#include <algorithm>

#include "viewer/screen/screen.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {

Rect hint_drawer(const Column& canvas, const Rect& area, const Screen& screen) {
  const Exercise* exercise = screen.content.exercise();
  if (!screen.navigation.hints_open || exercise == nullptr || exercise->hints.empty()) return area;
  Ui& ui = canvas.ui;
  const std::vector<std::string>& hints = exercise->hints;
  const Contents contents = [&](Column& column) {
    for (std::size_t i = 0; i < hints.size(); ++i) {
      const bool newest = i + 1 == hints.size();
      put_number(column, {column.left + ui.px(9), column.y + line_height(ui, Font::body) / 2},
                 std::to_string(i + 1), ui.colors.origin, newest);
      Column text = column.indented(ui.px(28));
      paragraph(text, hints[i],
                {Font::body, newest ? ui.colors.text : ui.colors.muted, Markup::prose});
      if (newest && screen.navigation.hint_scroll.to_selection) {
        bring_into_view(column, {column.left, column.y, column.right, text.y});
      }
      column.y = text.y + ui.px(10);
    }
  };

  const float margin = ui.px(26);
  const float heading_height = ui.px(46);
  const float wanted = heading_height + height_of(canvas.within(area.grown(-margin, 0)), contents);
  const float top = area.bottom - std::min(wanted + ui.px(4), std::round(area.height() / 2));
  fill(canvas, {area.left, top, area.right, area.bottom}, ui.colors.card);
  fill(canvas, {area.left, top, area.right, top + ui.px(2)}, ui.colors.origin);

  const Rect heading{area.left + margin, top, area.right - ui.px(12), top + heading_height};
  put_text(canvas, heading.left, heading,
           fmt::format("Hint {} of {}", hints.size(), exercise->hints_available),
           {Font::strong, ui.colors.origin});
  std::vector<Button> buttons{icon_button(Icon::cross, "Close", {Action::toggle_hints})};
  if (hints.size() < exercise->hints_available) {
    buttons.insert(buttons.begin(), {"Another hint", {Action::hint}, Button::Look::quiet});
  }
  put_buttons_right(canvas, heading, buttons);
  scrolling_area(ui, "hints", {area.left, heading.bottom, area.right, area.bottom}, margin,
                 screen.navigation.hint_scroll, contents);
  return {area.left, area.top, area.right, top};
}

}  // namespace casebook::viewer
