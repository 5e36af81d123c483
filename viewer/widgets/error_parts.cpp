#include "viewer/widgets/error_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

void error_row(Column& column, const evidence::block::ErrorList::Row& error, Color color) {
  const bool selected = error.selected;
  const Palette& colors = column.ui.colors;
  const Rect area = column.take(column.px(32));
  const bool lit = control(column, area, {Action::select_item, static_cast<int>(error.item)});
  if (!column.shows(area)) return;
  if (selected || lit) fill(column, area, colors.hover, 6);
  const std::string count = fmt::format("{}×", error.count);
  Rect row = area.grown(-column.px(8), 0);
  const float count_end = put_pill(column, row.left, row, count, color);
  row.left = std::max(count_end + column.px(10), row.left + column.px(52));
  row = put_place(column, row, error.place, selected ? colors.accent : colors.faint);
  put_fitted(column, row, error.title, {Font::small, selected ? colors.text : colors.muted});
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

}  // namespace

Rect put_place(const Column& column, Rect row, std::string_view place, Color color) {
  const float width = std::min(width_of(column.ui, Font::code_small, place), row.width() * 0.55F);
  put_fitted(column, {row.right - width, row.top, row.right, row.bottom}, place,
             {Font::code_small, color});
  row.right -= width + column.px(14);
  return row;
}

void error_record(Column& column, const evidence::block::Record& record) {
  const Palette& colors = column.ui.colors;
  const std::vector<std::string>& lines = record.lines;
  if (lines.empty()) {
    panel(column, {colors.source, colors.border},
          [&](Column& inner) { paragraph(inner, record.summary, {Font::code}); });
    return;
  }
  const Rect area = panel(column, {colors.source, colors.border, 14, 10}, [&](Column& inner) {
    for (const std::string& line : lines) {
      const bool is_title = &line == lines.data();
      Column text = inner;
      if (is_title) text.right -= inner.px(24);  // for the button
      paragraph(text, line, {Font::code, is_title ? colors.fault : colors.text, Markup::numbers});
      inner.y = text.y;
    }
    if (record.summary.empty()) return;
    inner.gap(4);
    paragraph(inner, record.summary, {Font::code, colors.muted});
  });
  std::string whole;
  for (const std::string& line : lines) whole += line + '\n';
  corner_copy_button(column, area, whole);
}

void frame_list(Column& column, std::span<const evidence::FrameView> frames) {
  list_panel(column, [&](Column& inner) {
    for (const evidence::FrameView& frame : frames) frame_row(inner, frame);
  });
}

void error_list(Column& column, std::span<const evidence::block::ErrorList::Row> rows,
                Color color) {
  list_panel(column, [&](Column& inner) {
    for (const evidence::block::ErrorList::Row& row : rows) error_row(inner, row, color);
  });
}

void problem_list(Column& column, std::span<const evidence::Problem> problems) {
  const Palette& colors = column.ui.colors;
  for (const evidence::Problem& problem : problems) {
    if (&problem != problems.data()) column.gap(8);
    const Request show{.action = Action::show_place, .place = problem.place};
    const auto contents = [&](Column& inner) {
      paragraph(inner, problem.title, {Font::code, colors.fault});
      if (problem.detail.empty()) return;
      inner.gap(4);
      paragraph(inner, problem.detail, {Font::code_small, 0, Markup::numbers});
    };
    panel(column, {colors.source, colors.border}, contents, problem.place.source ? &show : nullptr);
  }
}

}  // namespace casebook::viewer
