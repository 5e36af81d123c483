#include <fmt/format.h>

#include <algorithm>

#include "viewer/screen/screen.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

Color status_color(Status status, const Palette& colors) {
  if (status == Status::solved) return colors.good;
  return status == Status::started ? colors.accent : with_alpha(colors.faint, 0.3F);
}

/// The title, and one bar for each of the module's cases.
void module_heading(Column& column, const ModuleEntry& module, const Screen& screen) {
  const Ui& ui = column.ui;
  column.gap(18);
  Rect row = column.take(ui.px(24));
  const auto solved =
      std::count_if(module.cases.begin(), module.cases.end(),
                    [](const CaseEntry& entry) { return entry.status == Status::solved; });
  const float bars = ui.px(120);
  const float pitch = bars / static_cast<float>(std::max<std::size_t>(module.cases.size(), 1));
  float x = row.right - bars;
  for (const CaseEntry& entry : module.cases) {
    const float middle = std::round(row.centre().y);
    fill(column,
         {x + std::min(ui.px(3), pitch / 3), middle - ui.px(3), x + pitch, middle + ui.px(3)},
         status_color(entry.status, ui.colors), 3);
    x += pitch;
  }
  const std::string tally = fmt::format("{} of {} solved", solved, module.cases.size());
  row.right -= bars + ui.px(10) + width_of(ui, Font::small, tally);
  put_text(column, row.right, row, tally, {Font::small, ui.colors.muted});
  if (screen.content.course.lesson(module.name) != nullptr) {
    row.right = put_buttons_right(
        column, row.grown(-ui.px(10), 0),
        {{{"Lesson", {Action::show_lesson, 0, module.name}, Button::Look::quiet}}});
  }
  put_fitted(column, row, module.title, {Font::strong});
  if (!module.summary.empty()) paragraph(column, module.summary, {Font::small, ui.colors.faint});
  if (module.record && solved == std::ssize(module.cases) && !screen.appearance.presenting) {
    paragraph(column, module.record->totals, {Font::small, ui.colors.good});
  }
  column.gap(8);
}

void status_mark(const Column& column, ImVec2 centre, Status status) {
  const Palette& colors = column.ui.colors;
  const Rect disc = Rect{centre.x, centre.y, centre.x, centre.y}.grown(column.px(9), column.px(9));
  if (status == Status::solved) {
    fill(column, disc, colors.good, 9);
    put_icon(column, Icon::tick, centre, colors.on_fill, 11);
    return;
  }
  outline(column, disc, status == Status::started ? colors.accent : colors.faint, 9, 1.5F);
  if (status == Status::started)
    fill(column, disc.grown(-column.px(5), -column.px(5)), colors.accent, 4);
}

Rect case_row(Column& column, const CaseEntry& entry, bool at_cursor, bool presenting) {
  const Ui& ui = column.ui;
  const Rect area = column.take(ui.px(50));
  if (control(column, area, {Action::open_target, 0, entry.name}) || at_cursor) {
    fill(column, area, ui.colors.hover, 6);
  }
  if (at_cursor) outline(column, area, ui.colors.accent, 6);
  status_mark(column, {area.left + ui.px(22), area.centre().y}, entry.status);

  constexpr std::array<std::string_view, 3> levels = {"easy", "medium", "hard"};
  const std::string_view level = levels[std::clamp(entry.difficulty, 1, 3) - 1];
  put_pill(column, area.right - ui.px(10) - pill_width(ui, level), area, level, ui.colors.muted);

  const Rect text{area.left + ui.px(44), area.top + ui.px(4), area.right - ui.px(90),
                  area.bottom - ui.px(4)};
  const Rect upper{text.left, text.top, text.right, text.centre().y};
  const float end = put_fitted(column, upper, entry.title, {Font::body});
  put_fitted(column, {end + ui.px(10), upper.top, upper.right, upper.bottom}, entry.short_name,
             {Font::code_small, ui.colors.faint});
  // The topics of what the presenter has solved would spoil it for the audience.
  put_fitted(column, {text.left, upper.bottom, text.right, text.bottom},
             presenting || entry.topics.empty() ? entry.symptom : entry.topics,
             {Font::small, ui.colors.faint});
  return area;
}

}  // namespace

void case_list(Column& column, const Screen& screen) {
  const Course& course = screen.content.course;
  const Navigation& navigation = screen.navigation;
  std::size_t first = 0;
  for (const ModuleEntry& module : course.modules) {
    const float top = column.y;
    module_heading(column, module, screen);
    list_panel(column, [&](Column& inner) {
      for (std::size_t i = 0; i < module.cases.size(); ++i) {
        const bool at_cursor = first + i == navigation.case_cursor;
        Rect area = case_row(inner, module.cases[i], at_cursor, screen.appearance.presenting);
        if (i == 0) area.top = top;
        if (at_cursor && navigation.overlay_scroll.to_selection) bring_into_view(inner, area);
      }
    });
    first += module.cases.size();
  }
  if (!course.problems.empty()) section(column, "Could not be read");
  for (const std::string& problem : course.problems) warning(column, problem);
}

}  // namespace casebook::viewer
