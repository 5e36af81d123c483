// Where a reviewer writes: the bar below a picked line, and the drawer with the draft.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "viewer/screen/screen.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using Edit = evidence::NotesEdit::Kind;

/// As many rows as it has room for, with the cursor's among them.
void draft_field(Column& column, Draft& draft, std::size_t most_rows) {
  Ui& ui = column.ui;
  const float character = width_of(ui, Font::code, "0000000000") / 10;
  const float height = line_height(ui, Font::code);
  const float left = column.left + ui.px(10);
  draft.columns =
      static_cast<std::size_t>(std::max(1.0F, (column.width() - ui.px(30)) / character));
  const std::string_view text = draft.edit.text;
  const std::vector<TextRow> rows = text_rows(text, draft.columns);
  const std::size_t shown =
      std::min(std::max<std::size_t>(rows.size(), draft.is_one_line() ? 1 : 3), most_rows);
  const Rect area = column.take(height * static_cast<float>(shown) + ui.px(14));
  if (column.draw == nullptr) return;

  const std::size_t cursor_row = draft.cursor_row(rows);
  draft.top_row = std::clamp(std::min(draft.top_row, rows.size() - std::min(rows.size(), shown)),
                             cursor_row + 1 - std::min(cursor_row + 1, shown), cursor_row);
  fill(column, area, ui.colors.source, 7);
  outline(column, area, ui.colors.accent, 7);
  Column lines = column.within(area.grown(0, -ui.px(7)));
  for (std::size_t row = draft.top_row; row < std::min(rows.size(), draft.top_row + shown); ++row) {
    const Rect line = lines.take(height);
    const auto [first, end] = rows[row];
    put_text(column, left, line, text.substr(first, end - first), {Font::code});
    if (row != cursor_row) continue;
    const float x =
        std::round(left + width_of(ui, Font::code, text.substr(first, draft.cursor - first)));
    fill(column, {x, line.top, x + std::max(1.0F, ui.px(1.5F)), line.bottom}, ui.colors.accent);
  }
  if (!under_mouse(column, area)) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  const ImVec2 mouse = ImGui::GetMousePos();
  const auto row = static_cast<int>(std::max(0.0F, mouse.y - area.top - ui.px(7)) / height);
  ui.focus.index.reset();
  ui.requests.push_back(
      {.action = Action::place_cursor,
       .number = static_cast<int>(std::max(0.0F, std::round((mouse.x - left) / character))),
       .place = {.line = static_cast<int>(draft.top_row) + row}});
}

std::string draft_advice(const Draft& draft) {
  const evidence::Notes::Step& step = draft.edit.step;
  if (draft.is_one_line()) return "Enter saves.";
  if (draft.edit.kind == Edit::add_step && !step.pinned.empty()) {
    return fmt::format("Pins {}{}{}", step.pinned, step.values.empty() ? "" : ": ",
                       fmt::join(step.values, "; "));
  }
  return "Backticks mark `code`, three of them a block of it, and a dash or a number a list.";
}

}  // namespace

float picked_line_bar(const Column& canvas, const Rect& area, std::string_view label) {
  const Palette& colors = canvas.ui.colors;
  const Rect bar{area.left, area.bottom - canvas.px(48), area.right, area.bottom};
  fill(canvas, bar, colors.card);
  fill(canvas, {bar.left, bar.top, bar.right, bar.top + canvas.px(2)}, colors.accent);
  Rect row{bar.left + canvas.px(24), bar.top, bar.right - canvas.px(12), bar.bottom};
  row.right = put_buttons_right(canvas, row,
                                {{{"Note", write_request(Edit::note)},
                                  {"Step", write_request(Edit::add_step)},
                                  icon_button(Icon::cross, "Close", {Action::dismiss})}});
  put_fitted(canvas, row, fmt::format("Line {}", label), {Font::strong, colors.accent});
  return bar.top;
}

Rect draft_drawer(const Column& canvas, const Rect& area, const Screen& screen) {
  if (!screen.navigation.draft) return area;
  Draft& draft = *screen.navigation.draft;
  const Palette& colors = canvas.ui.colors;
  const auto most_rows = static_cast<std::size_t>(
      std::max(2.0F, (area.height() / 2 - canvas.px(100)) / line_height(canvas.ui, Font::code)));
  const Contents contents = [&](Column& column) {
    column.gap(10);
    Rect row = column.take(column.px(32));
    row.right =
        put_buttons_right(column, row,
                          {{{draft.discard_armed ? "Really discard" : "Discard", {Action::dismiss}},
                            {"Save", {Action::save_draft}, Button::Look::primary}}});
    put_fitted(column, row, draft.heading, {Font::strong, colors.accent});
    column.gap(8);
    draft_field(column, draft, most_rows);
    column.gap(8);
    if (!draft.problem.empty()) return warning(column, draft.problem);
    paragraph(column, draft_advice(draft), {Font::small, colors.faint, Markup::prose});
    column.gap(10);
  };
  Column column = canvas.within(area.grown(-canvas.px(24), 0));
  const float top = column.y = area.bottom - height_of(column, contents);
  fill(canvas, {area.left, top, area.right, area.bottom}, colors.card);
  fill(canvas, {area.left, top, area.right, top + canvas.px(2)}, colors.accent);
  contents(column);
  return {area.left, area.top, area.right, top};
}

}  // namespace casebook::viewer
