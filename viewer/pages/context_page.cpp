#include "viewer/pages/pages.hpp"
#include "viewer/widgets/cards.hpp"
#include "viewer/widgets/error_parts.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {

void context_page(Column& column, const PageState& state) {
  const Palette& colors = column.ui.colors;
  const evidence::ContextPage& page = state.walkthrough.context;
  page_heading(column, title_of(Page::context), colors.accent, "What the Program Was Doing",
               page.host_frame ? page.host_frame->place : evidence::Place{});
  column.gap(-16);
  if (!page.parameters.empty()) {
    section(column, "Parameters that the program printed");
    cards(column, page.parameters);
  }
  if (!page.launch.empty()) {
    section(column, "Launch");
    cards(column, page.launch);
  }
  if (const auto& frame = page.host_frame) {
    section(column, "Host frame");
    list_panel(column, [&](Column& inner) { frame_row(inner, *frame); });
  }
  if (!page.absent.empty()) {
    section(column, "Not in this evidence");
    bullets(column, page.absent, colors.faint);
  }
}

}  // namespace casebook::viewer
