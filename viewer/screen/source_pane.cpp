#include <fmt/format.h>

#include <algorithm>

#include "viewer/screen/screen.hpp"
#include "viewer/state/naming.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/widgets/code.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/prose.hpp"

namespace casebook::viewer {
namespace {

using evidence::Mark;
using evidence::MarkKind;

bool is_numbered(const Mark& mark) {
  return !mark.label.empty() && mark.label.find_first_not_of("0123456789") == std::string::npos;
}

/// Of several steps on a line, the current one, else the origin, else the first.
const Mark* chief_mark(const std::vector<const Mark*>& marks, std::string_view current_step) {
  const auto rank = [&](const Mark* mark) {
    return mark->label == current_step ? 0 : mark->kind == MarkKind::origin ? 1 : 2;
  };
  const auto best = std::min_element(
      marks.begin(), marks.end(), [&](const Mark* a, const Mark* b) { return rank(a) < rank(b); });
  return best != marks.end() ? *best : nullptr;
}

/// Labels go at the end of the line, or below it where the code leaves no room.
void mark_labels(Column& column, const std::vector<const Mark*>& marks, Rect row, float text_end) {
  const Ui& ui = column.ui;
  float width = 0;
  for (const Mark* mark : marks) {
    if (!is_numbered(*mark)) width += pill_width(ui, mark->label) + ui.px(4);
  }
  if (width == 0) return;
  float x = row.right - ui.px(12) - width;
  row.top = row.bottom - line_height(ui, Font::code);
  if (x < text_end + ui.px(8)) {
    row = column.take(row.height() + ui.px(4));
    const Color tint = color_of(marks.front()->kind, ui.colors);
    fill(column, row, with_alpha(tint, strong_tint));
    fill(column, {row.left, row.top, row.left + ui.px(3), row.bottom}, tint);
  }
  for (const Mark* mark : marks) {
    if (is_numbered(*mark)) continue;
    x = put_pill(column, x, row, mark->label, color_of(mark->kind, ui.colors)) + ui.px(4);
  }
}

void line_note(Column& column, std::string_view text) {
  Column box = column.within({column.left + gutter_width(column.ui), column.y + column.px(3),
                              column.right - column.px(16)});
  const Palette& colors = column.ui.colors;
  // Code and lists are wider than their characters in this font.
  if (text.find_first_of("`\n") == text.npos) {
    box.right =
        std::min(box.right, box.left + std::ceil(width_of(box.ui, Font::small, text)) + box.px(28));
  }
  panel(box, {colors.page, colors.border, 10, 3},
        [&](Column& inner) { prose(inner, text, Font::small, colors.muted); });
  column.y = box.y + column.px(3);
}

Rect source_line(Column& column, const SourceSelection& shown, int number,
                 std::string_view current_step, bool can_point) {
  const evidence::SourceLine& line = shown.files[shown.file].lines[number - 1];
  std::vector<const Mark*> marks;
  for (const Mark& mark : shown.marked.marks) {
    if (mark.place.line == number) marks.push_back(&mark);
  }
  const Mark* chief = chief_mark(marks, current_step);
  const bool numbered = chief != nullptr && is_numbered(*chief);
  Color tint = chief != nullptr ? color_of(chief->kind, column.ui.colors) : 0;
  if (number == shown.named) tint = column.ui.colors.accent;
  const bool strong = !numbered || chief->label == current_step;

  float text_end = 0;
  const Rect area = code_row(column, {&line.code, line.label, tint, strong}, &text_end);
  if (numbered) {
    // Where a click picks the line, the gutter is left for its step.
    control(column,
            {area.left, area.top, can_point ? area.left + gutter_width(column.ui) : area.right,
             area.bottom},
            {Action::select_item, std::stoi(chief->label) - 1});
    put_number(column,
               {area.left + column.px(17), area.top + line_height(column.ui, Font::code) / 2},
               chief->label, tint, strong);
  }
  mark_labels(column, marks, area, text_end);
  for (const std::string& note : shown.marked.notes_of(line)) line_note(column, note);
  return area;
}

/// For the mouse alone: the keyboard has its own way to a line, and Tab would take too long.
void offer_as_cause(const Column& column, const Rect& area, int number) {
  if (!column.shows(area)) return;
  ImGui::SetCursorScreenPos(area.min());
  ImGui::PushID(number);
  if (ImGui::InvisibleButton("line", {std::max(1.0F, area.width()), area.height()})) {
    column.ui.focus.index.reset();
    column.ui.requests.push_back({Action::point_at_cause, number});
  }
  ImGui::PopID();
  if (Transcriber* const transcriber = column.ui.transcriber) {
    transcriber->add_control(*column.draw, area, fmt::format("Point at {}.", number), false);
  }
  if (!ImGui::IsItemHovered()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  fill(column, area, with_alpha(column.ui.colors.accent, 0.08F));
}

void source_lines(Column& column, const SourceSelection& shown, const Screen& screen) {
  const Navigation& navigation = screen.navigation;
  const evidence::SourceView& file = shown.files[shown.file];
  const std::string current_step = std::to_string(screen.page.item.index + 1);
  const bool can_point =
      can_write(screen.content, screen.appearance.presenting) ||
      (!screen.appearance.presenting && can_name_cause(navigation, screen.content, shown.file));
  std::optional<Rect> chosen;
  std::optional<Rect> marked;
  auto fold = file.folds.begin();
  for (int number = 1; number <= static_cast<int>(file.lines.size()); ++number) {
    if (fold != file.folds.end() && fold->first == number) {
      const evidence::FoldView& here = *fold++;
      const bool holds_line = shown.line >= here.first && shown.line <= here.last;
      if (!navigation.all_folds_open && !holds_line &&
          !navigation.open_folds.contains({shown.file, number})) {
        fold_row(column, here.label, {Action::open_fold, number});
        number = here.last;
        continue;
      }
    }
    const Rect area = source_line(column, shown, number, current_step, can_point);
    if (can_point) offer_as_cause(column, area, number);
    if (number == shown.line) chosen = area;
    if (std::any_of(shown.marked.marks.begin(), shown.marked.marks.end(),
                    [&](const Mark& mark) { return mark.place.line == number; })) {
      marked = {area.left, marked ? marked->top : area.top, area.right, area.bottom};
    }
  }
  if (!chosen || !navigation.source_scroll.to_selection) return;
  if (shown.named != 0) return bring_into_view(column, *chosen);

  // All marks at once if they fit, so that stepping through them does not scroll. Else the chosen
  // line, with the code that leads up to it.
  const float room = ImGui::GetWindowHeight();
  Rect wanted = marked && marked->height() < 0.8F * room ? *marked : *chosen;
  const float spare = std::max(0.0F, 0.8F * room - wanted.height());
  wanted.top -= spare * 0.4F;
  wanted.bottom += spare * 0.2F;
  bring_into_view(column, wanted);
}

/// Returns where it ends. A caption that has no room beside the tabs goes below them.
float source_heading(const Column& canvas, const Rect& area, const SourceSelection& shown,
                     bool is_own) {
  const Ui& ui = canvas.ui;
  Rect row{area.left + ui.px(13), area.top, area.right - ui.px(14), area.top + ui.px(44)};
  fill(canvas, {area.left, row.bottom - 1, area.right, row.bottom}, ui.colors.border);
  const float end = file_tabs(canvas, row, shown.files, shown.file, Action::show_source);
  const std::string caption =
      is_own && shown.files[shown.file].is_editable ? "your copy" : shown.files[shown.file].caption;
  if (caption.empty()) return row.bottom;
  row.left = row.right - std::ceil(width_of(ui, Font::small, caption));
  if (row.left < end + ui.px(12)) {
    row = {area.left + ui.px(24), row.bottom + ui.px(2), row.right, row.bottom + ui.px(26)};
  }
  put_fitted(canvas, row, caption, {Font::small, ui.colors.faint});
  return row.bottom;
}

}  // namespace

void source_pane(const Column& canvas, const Rect& area, const Screen& screen) {
  Ui& ui = canvas.ui;
  fill(canvas, area, ui.colors.source);
  const SourceSelection shown = selected_source(screen.navigation, screen.content, screen.page);
  if (shown.files.empty()) {
    Column column = canvas.within(area.grown(-ui.px(26), -ui.px(18)));
    paragraph(column, "No Source", {Font::strong, ui.colors.muted});
    column.gap(8);
    paragraph(column, shown_walkthrough(screen.navigation, screen.content)->no_source,
              {Font::body, ui.colors.faint, Markup::prose});
    return;
  }

  const float heading_end =
      source_heading(canvas, area, shown, screen.navigation.page == Page::attempt);
  const bool offers_writing =
      screen.navigation.picked_line != 0 && shown.named != 0 && !screen.navigation.draft;
  const float drawer_top =
      offers_writing
          ? picked_line_bar(canvas, area, shown.files[shown.file].lines[shown.named - 1].label)
          : cause_drawer(canvas, area, screen);
  scrolling_area(ui, "source", {area.left, heading_end, area.right, drawer_top}, 0,
                 screen.navigation.source_scroll, [&](Column& column) {
                   column.gap(6);
                   source_lines(column, shown, screen);
                   column.gap(12);
                 });
}

}  // namespace casebook::viewer
