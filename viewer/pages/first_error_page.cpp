#include "viewer/pages/pages.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/error_parts.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {

void first_error_page(Column& column, const PageState& state) {
  const Palette& colors = column.ui.colors;
  const evidence::ErrorPage& page = state.walkthrough.first_error;
  const std::size_t selected = selected_item(state.navigation, state.content).index;
  if (state.navigation.page_scroll.to_selection) bring_into_view(column, column.take(0));

  if (page.errors.empty()) {
    // A clean log can lie beside a wrong result, so it is not painted as a success.
    page_heading(column, title_of(Page::first_error), colors.origin, page.headline, {},
                 raw_log_button(state));
    panel(column, {colors.source, colors.border},
          [&](Column& inner) { paragraph(inner, page.summary, {Font::code}); });
  } else {
    const evidence::ErrorView& error = page.errors[selected];
    const std::string_view name = selected == 0     ? title_of(Page::first_error)
                                  : error.follow_on ? "Follow-on Error"
                                                    : "Later Error";
    page_heading(column, name, colors.fault, selected == 0 ? page.headline : error.headline,
                 error.place, raw_log_button(state));
    error_report(column, page, selected, state.presenting ? Detail::brief : Detail::full);
    if (state.presenting) return;
  }

  if (!page.notices.empty()) section(column, "The tool also said");
  for (const std::string& notice : page.notices) warning(column, notice);
  if (!page.program_output.empty()) {
    section(column, "The program printed");
    text_block(column, page.program_output);
  }
}

}  // namespace casebook::viewer
