#include "viewer/pages/pages.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {

std::vector<Button> raw_log_button(const PageState& state) {
  if (state.presenting || state.walkthrough.first_error.raw_log.empty()) return {};
  return {{"Raw log", {Action::toggle_raw_log}, Button::Look::quiet}};
}

void raw_log_page(Column& column, const PageState& state) {
  const Palette& colors = column.ui.colors;
  const Rect row = column.take(column.px(32));
  put_text(column, row.left, row, "Raw Log", {Font::strong, colors.accent});
  put_buttons_right(column, row, {{{"Copy", {Action::copy}}, {"Back", {Action::dismiss}}}});
  column.gap(10);
  for (const std::string& line : state.walkthrough.first_error.raw_log) {
    paragraph(column, line, {Font::code_small, colors.muted, Markup::numbers});
  }
}

}  // namespace casebook::viewer
