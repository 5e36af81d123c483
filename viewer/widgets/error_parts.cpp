#include "viewer/widgets/error_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "viewer/widgets/cards.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/pictures.hpp"

namespace casebook::viewer {
namespace {

void error_row(Column& column, const evidence::ErrorView& error, int index, bool selected) {
  const Palette& colors = column.ui.colors;
  const Rect area = column.take(column.px(32));
  const bool lit = control(column, area, {Action::select_item, index});
  if (!column.shows(area)) return;
  if (selected || lit) fill(column, area, colors.hover, 6);
  const std::string count = fmt::format("{}×", error.count);
  Rect row = area.grown(-column.px(8), 0);
  const float count_end =
      put_pill(column, row.left, row, count, error.follow_on ? colors.faint : colors.fault);
  row.left = std::max(count_end + column.px(10), row.left + column.px(52));
  row = put_place(column, row, error.place.text, selected ? colors.accent : colors.faint);
  put_fitted(column, row, error.title, {Font::small, selected ? colors.text : colors.muted});
}

}  // namespace

Rect put_place(const Column& column, Rect row, std::string_view place, Color color) {
  const float width = std::min(width_of(column.ui, Font::code_small, place), row.width() * 0.55F);
  put_fitted(column, {row.right - width, row.top, row.right, row.bottom}, place,
             {Font::code_small, color});
  row.right -= width + column.px(14);
  return row;
}

void error_record(Column& column, const evidence::ErrorView& error, std::string_view summary) {
  const Palette& colors = column.ui.colors;
  const Rect area = panel(column, {colors.source, colors.border, 14, 10}, [&](Column& inner) {
    for (const std::string& line : error.lines) {
      const bool is_title = &line == error.lines.data();
      Column text = inner;
      if (is_title) text.right -= inner.px(24);  // for the button
      paragraph(text, line, {Font::code, is_title ? colors.fault : colors.text, Markup::numbers});
      inner.y = text.y;
    }
    if (summary.empty()) return;
    inner.gap(4);
    paragraph(inner, summary, {Font::code, colors.muted});
  });
  std::string whole;
  for (const std::string& line : error.lines) whole += line + '\n';
  corner_copy_button(column, area, whole);
  if (error.cards.empty()) return;
  column.gap(8);
  cards(column, error.cards);
}

void error_suggestions(Column& column, const evidence::ErrorView& error) {
  if (error.suggestions.empty()) return;
  section(column, evidence::suggestions_title);
  bullets(column, error.suggestions, column.ui.colors.origin);
}

void frame_row(Column& column, const evidence::FrameView& frame) {
  const Palette& colors = column.ui.colors;
  const bool has_source = frame.place.source.has_value();
  const std::string& name = frame.function.empty() ? frame.module : frame.function;
  const std::string whole = frame.full_function.empty() ? name : frame.full_function;
  const Request press = has_source ? Request{.action = Action::show_place, .place = frame.place}
                                   : Request{Action::copy, 0, whole};
  const std::string& where = frame.place.text.empty() ? frame.module : frame.place.text;
  // A long name gets the whole line, and its place the next.
  const bool two_lines =
      width_of(column.ui, Font::code_small, name + where) + column.px(32) > column.width();
  const Rect area = column.take(column.px(two_lines ? 46 : 28));
  const bool lit = control(column, area, press);
  if (frame.is_user_frame) fill(column, area, with_alpha(colors.accent, 0.12F), 6);
  if (lit) fill(column, area, colors.hover, 6);

  const Rect inside = area.grown(-column.px(8), -column.px(4));
  const float height = column.px(20);
  const Rect beside =
      put_place(column, {inside.left, inside.bottom - height, inside.right, inside.bottom}, where,
                has_source ? colors.accent : colors.faint);
  put_fitted(
      column,
      {inside.left, inside.top, two_lines ? inside.right : beside.right, inside.top + height}, name,
      {Font::code_small, frame.library ? colors.muted : colors.text});
  if (lit) column.ui.tooltip = Tooltip{area, where.empty() ? whole : whole + '\n' + where};
}

void error_stacks(Column& column, const evidence::ErrorView& error) {
  for (const evidence::Stack& stack : error.stacks) {
    section(column, stack.title);
    list_panel(column, [&](Column& inner) {
      for (const evidence::FrameView& frame : stack.frames) frame_row(inner, frame);
    });
  }
}

void error_list(Column& column, std::span<const evidence::ErrorView> errors, std::size_t selected) {
  for (const bool follow_on : {false, true}) {
    const auto belongs = [&](const auto& error) { return error.follow_on == follow_on; };
    if (std::none_of(errors.begin(), errors.end(), belongs)) continue;
    section(column, follow_on ? evidence::follow_on_title : "Errors in the log, by kind and line");
    list_panel(column, [&](Column& inner) {
      for (std::size_t i = 0; i < errors.size(); ++i) {
        if (belongs(errors[i])) error_row(inner, errors[i], static_cast<int>(i), i == selected);
      }
    });
  }
}

void error_report(Column& column, const evidence::ErrorPage& page, std::size_t selected,
                  Detail detail) {
  const evidence::ErrorView& error = page.errors[selected];
  error_record(column, error, page.summary);
  error_pictures(column, error);
  error_suggestions(column, error);
  if (detail == Detail::full || page.errors.size() > 1) error_list(column, page.errors, selected);
  if (detail == Detail::full) error_stacks(column, error);
}

}  // namespace casebook::viewer
