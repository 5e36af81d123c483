#include "viewer/pages/pages.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {

void gate_page(Column& column, const PageState& state) {
  const Palette& colors = column.ui.colors;
  column.gap(state.presenting ? 40 : 72);
  const float side = std::max(0.0F, std::round((column.width() - column.px(480)) / 2));
  Column middle = column.within({column.left + side, column.y, column.right - side});

  const Rect badge{middle.left, middle.y, middle.left + middle.px(48), middle.y + middle.px(48)};
  fill(middle, badge, with_alpha(colors.origin, 0.14F), 12);
  put_icon(middle, Icon::lock, badge.centre(), colors.origin, 22);
  middle.gap(64);
  page_heading(middle, title_of(state.navigation.page), colors.origin,
               state.presenting ? "Where Does It Go Wrong?" : "This Page Gives the Answer Away");

  std::vector<Button> buttons{{"Reveal the answer", {Action::reveal}}};
  if (state.presenting) {
    paragraph(middle,
              state.navigation.reveal_armed ? "Press forward once more to show the answer."
                                            : "Press forward twice to show the answer.",
              {Font::body, state.navigation.reveal_armed ? colors.origin : colors.muted});
  } else {
    paragraph(middle,
              "It opens once your fix passes the check. If you are stuck, a hint gives away less. "
              "Revealing opens both Root Cause and Fix, for good.",
              {Font::body, colors.muted});
    buttons.insert(buttons.begin(), {"Take a hint", {Action::hint}, Button::Look::primary});
  }
  middle.gap(20);
  button_row(middle, buttons);
  column.y = middle.y;
}

}  // namespace casebook::viewer
