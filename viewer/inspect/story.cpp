// The story of a value, and the two controls by which a row asks for one.
#include <fmt/format.h>

#include "evidence/file_name.hpp"
#include "viewer/inspect/page.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

void story_section(Column& column, const inspect::Story& story) {
  const Palette& colors = column.ui.colors;
  column.gap(10);
  Rect head = column.take(column.px(32));
  head.right =
      put_buttons_right(column, head, {{{"Close", {Action::close_story}, Button::Look::quiet}}});
  put_fitted(column, head, story.title, {Font::strong});
  int number = 0;
  for (const evidence::TraceStep& step : story.steps) {
    ++number;  // Not in the panel, whose contents are laid out twice.
    column.gap(4);
    panel(column, step.mark ? tinted_style(colors.origin) : card_style(colors), [&](Column& card) {
      paragraph(
          card,
          fmt::format("{}  {}:{}", number, evidence::base_name(step.where.file), step.where.line),
          {Font::label, step.mark ? colors.origin : colors.faint});
      card.gap(2);
      paragraph(card, step.text, {Font::small, 0, Markup::prose});
    });
  }
}

Rect value_row(Column& column, const Request& request, const std::string& expression) {
  const Palette& colors = column.ui.colors;
  Rect area = column.take(column.px(value_row_height));
  const auto put_control = [&](std::string_view word, const char* command, const char* tip) {
    const Rect face{area.right - column.px(38), area.top, area.right, area.bottom};
    area.right = face.left;
    if (expression.empty() || !column.shows(face)) return;
    // Tab stops only at the row. The command line reaches these.
    const bool lit = under_mouse(column, face);
    if (lit) {
      fill(column, face, colors.hover, 5);
      column.ui.tooltip = Tooltip{face, tip};
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        column.ui.requests.push_back(debug(command + expression));
    }
    put_centred(column, face, word, {Font::small, lit ? colors.accent : colors.faint});
  };
  put_control("why", "why ", "Tell the whole story of this value");
  put_control("from", "origin ", "Go to the line that set it");
  if (control(column, area, request)) fill(column, area, colors.hover, 5);
  return area.grown(-column.px(8), 0);
}

}  // namespace casebook::viewer
