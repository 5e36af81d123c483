#include <fmt/format.h>

#include "viewer/screen/screen.hpp"
#include "viewer/state/naming.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/text_field.hpp"

namespace casebook::viewer {
namespace {

void drawer_title(Column& column, std::string_view title, Color color) {
  const Rect row = column.take(column.px(32));
  const float end = put_buttons_right(column, row.grown(column.px(10), 0),
                                      {{icon_button(Icon::cross, "Close", {Action::dismiss})}});
  put_fitted(column, {row.left, row.top, end, row.bottom}, title, {Font::strong, color});
}

void claim_form(Column& column, const Typing& typing, bool names_file) {
  const Palette& colors = column.ui.colors;
  drawer_title(column,
               fmt::format("Is line {}{} the cause?", typing.on_enter.number,
                           names_file ? " of " + typing.on_enter.place.file : ""),
               colors.accent);
  column.gap(4);
  Rect row = column.take(column.px(32));
  row.right = put_buttons_right(column, row, {{{"Ask", typing.on_enter, Button::Look::primary}}}) -
              column.px(8);
  text_field(column, row, typing, Font::small, "Because... (optional)");
  column.gap(8);
  paragraph(column,
            names_file
                ? "Up, Down or a click picks another line, and a tab another file. Enter asks."
                : "Up, Down or a click picks another line. Enter asks.",
            {Font::small, colors.faint});
}

void claim_answer(Column& column, const evidence::CauseClaim& claim, Color color) {
  drawer_title(column, "Your diagnosis", color);
  paragraph(column, answer_to(claim), {Font::strong});
  column.gap(4);
  paragraph(column, advice_after(claim), {Font::small, column.ui.colors.muted});
}

}  // namespace

float cause_drawer(const Column& canvas, const Rect& area, const Screen& screen) {
  if (named_line(screen.navigation, screen.content) == 0) return area.bottom;
  const Palette& colors = canvas.ui.colors;
  const Typing* const typing = claim_in_progress(screen.navigation);
  const evidence::CauseClaim claim = screen.content.claim.value_or(evidence::CauseClaim{});
  const Color color = typing != nullptr                         ? colors.accent
                      : claim.role == evidence::LineRole::cause ? colors.good
                                                                : colors.origin;
  const Exercise* const exercise = screen.content.exercise();
  const bool names_file = exercise != nullptr && exercise->kernel_sources.size() > 1;
  const Contents contents = [&](Column& column) {
    column.gap(8);
    typing != nullptr ? claim_form(column, *typing, names_file)
                      : claim_answer(column, claim, color);
    column.gap(12);
  };
  Column column = canvas.within(area.grown(-canvas.px(24), 0));
  const float top = column.y = area.bottom - height_of(column, contents);
  fill(canvas, {area.left, top, area.right, area.bottom}, colors.card);
  fill(canvas, {area.left, top, area.right, top + canvas.px(2)}, color);
  contents(column);
  return top;
}

}  // namespace casebook::viewer
