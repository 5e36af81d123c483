#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/inspect/notices.hpp"
#include "support/text.hpp"
#include "viewer/inspect/page.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/code.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/text_field.hpp"

namespace casebook::viewer {
namespace {

using inspect::LineValues;

/// At the end of the line, or below it where the code leaves no room.
void put_line_values(Column& column, const LineValues& values, Rect row, float text_end,
                     Color tint) {
  const Palette& colors = column.ui.colors;
  const bool is_coming = values.age == LineValues::Age::coming;
  std::string text;
  bool is_wrong = false;
  for (const inspect::Change& change : values.changes) {
    text += fmt::format("{}{} {} {}", text.empty() ? "" : "   ", change.name, is_coming ? "←" : "=",
                        change.value.text);
    is_wrong |= change.value.look == inspect::ValueText::Look::wrong;
  }
  const float width = std::ceil(width_of(column.ui, Font::code_small, text)) + column.px(13);
  row.top = row.bottom - line_height(column.ui, Font::code);
  row.left = text_end + column.px(12);
  row.right -= column.px(14);
  if (width > row.width()) {
    const Rect below = column.take(row.height());
    fill(column, below, tint);
    row = {std::max(below.left + gutter_width(column.ui), row.right - width), below.top, row.right,
           below.bottom};
  }
  row.left = std::max(row.left, row.right - width);
  const Color ink = is_wrong                                 ? colors.fault
                    : is_coming                              ? colors.accent
                    : values.age == LineValues::Age::current ? colors.good
                                                             : colors.faint;
  fill(column, row.grown(0, -1), with_alpha(ink, 0.11F), 5);
  put_fitted(column, row.grown(-column.px(6), 0), text, {Font::code_small, ink});
}

void inspected_lines(Column& column, const Inspected& page) {
  const Palette& colors = column.ui.colors;
  const InspectView& view = page.view;
  const inspect::Listing& file = page.playback.files[view.line.file];
  for (inspect::Line line{view.line.file, 1}; line.number <= std::ssize(file.lines);
       ++line.number) {
    const bool is_current = line == view.stack.front().line;
    const bool is_call = std::any_of(view.stack.begin(), view.stack.end(),
                                     [&](const auto& frame) { return frame.line == line; });
    const Color tint = is_current && !view.fault.empty() ? colors.fault
                       : is_call                         ? colors.accent
                                                         : 0;
    const std::string number = std::to_string(line.number);
    float text_end = 0;
    Rect area =
        code_row(column, {&file.lines[line.number - 1], number, tint, is_current}, &text_end);
    const ImVec2 margin{area.left + column.px(15),
                        area.top + line_height(column.ui, Font::code) / 2};
    const bool has_breakpoint = std::any_of(
        page.debugger.breakpoints().begin(), page.debugger.breakpoints().end(),
        [&](const auto& one) { return one.line == line.number && one.file == file.name; });
    if (has_breakpoint) {
      fill(column, Rect{margin.x, margin.y, margin.x, margin.y}.grown(column.px(4), column.px(4)),
           colors.origin, 4);
    } else if (is_current && column.shows(area)) {
      put_icon(column, Icon::right, margin, tint, 13);
    }

    const auto values = std::find_if(view.line_values.begin(), view.line_values.end(),
                                     [&](const LineValues& one) { return one.line == line; });
    if (values != view.line_values.end()) {
      put_line_values(column, *values, area, text_end,
                      tint == 0 ? 0 : with_alpha(tint, strong_tint / (is_current ? 1 : 2.5F)));
    }
    area.bottom = column.y;
    // The keyboard chooses a line with Shift+Up and Shift+Down, so lines are no stops for Tab.
    if (under_mouse(column, area)) {
      fill(column, area, with_alpha(colors.faint, 0.07F));
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered()) {
        column.ui.requests.push_back({Action::choose_line, line.number});
      }
    }
    if (line == page.choices.line) outline(column, area.grown(-column.px(4), 0), colors.muted, 4);
    if (line == view.line && page.screen.inspector.source_scroll.to_selection) {
      bring_into_view(column, area.grown(0, std::min(column.px(90), ImGui::GetWindowHeight() / 5)));
    }
  }
}

void round_control(const Column& canvas, Rect row, const inspect::LoopRounds& rounds,
                   const Inspected& page) {
  const Palette& colors = canvas.ui.colors;
  const std::size_t count = rounds.starts.size();
  const bool is_inside = page.view.is_in_loop;
  const std::string text = is_inside ? round_text(rounds) : counted(count, "round");
  const float text_width =
      std::max(width_of(canvas.ui, Font::small, text),
               width_of(canvas.ui, Font::small, fmt::format("Round {0} of {0}0", count)));
  put_fitted(canvas, row, text, {Font::small, colors.muted});
  row.left += std::ceil(text_width) + canvas.px(14);
  row.right = std::min(row.right - canvas.px(14), row.left + canvas.px(220));
  if (row.width() < canvas.px(40) || count < (is_inside ? 2U : 1U)) return;

  const auto held = dragged_position(canvas, row.grown(0, -canvas.px(8)), count, "Rounds",
                                     begin_command("round "));
  if (held && (*held != rounds.current || !is_inside)) {
    canvas.ui.requests.push_back(
        debug(fmt::format("round {} {}", *held + 1, page.playback.text_of(rounds.heading))));
  }
  const float y = std::round(row.centre().y);
  fill(canvas, {row.left, y - canvas.px(2), row.right, y + canvas.px(2)}, colors.border, 2);
  if (!is_inside) return;
  const float share = std::min(1.0F, (float(rounds.current) + 0.5F) / float(count));
  const float x = std::round(row.left + row.width() * share);
  fill(canvas, Rect{x, y, x, y}.grown(canvas.px(6), canvas.px(6)), colors.accent, 6);
}

/// The loop and the line that the reader is at, or has chosen.
void line_bar(const Column& canvas, Rect row, const Inspected& page) {
  const InspectView& view = page.view;
  const Content& content = page.screen.content;
  std::vector<Button> buttons;
  if (page.choices.line && view.times_at_line > 0) {
    buttons = {{"Back to it", {Action::run_to_line, -1}}, {"On to it", {Action::run_to_line, 1}}};
  }
  const std::string& file = page.playback.files[view.line.file].name;
  const bool is_shipped =
      !content.recordings.program.is_own_copy && content.kernel_source(file).has_value();
  if (page.choices.line && is_shipped) {
    buttons.push_back(
        {"The cause?", {Action::point_at_cause, view.line.number, file}, Button::Look::quiet});
  }
  if (width_of(canvas.ui, buttons) < row.width())
    row.right = put_buttons_right(canvas, row, buttons);
  if (view.rounds) return round_control(canvas, row, *view.rounds, page);
  const std::string text =
      !page.choices.line ? "Click a line to run to it."
      : view.times_at_line == 0
          ? fmt::format("This thread never runs line {}.", view.line.number)
          : fmt::format("It runs line {} {}.", view.line.number,
                        view.times_at_line == 1 ? "once" : counted(view.times_at_line, "time"));
  put_fitted(canvas, row, text, {Font::small, canvas.ui.colors.faint});
}

void command_line(const Column& canvas, Rect row, const Inspected& page) {
  const Palette& colors = canvas.ui.colors;
  const std::optional<Typing>& typing = page.screen.navigation.typing;
  if (typing && typing->on_enter.action == Action::debug_typed) {
    return text_field(canvas, row, *typing, Font::code_small, "A command of cuda-gdb, or help");
  }
  const bool lit = control(canvas, row, begin_command(""), "Type a command");
  fill(canvas, row, lit ? colors.hover : colors.source, 7);
  outline(canvas, row, colors.border, 7);
  row = row.grown(-canvas.px(10), 0);
  row.right -= key_cap_width(canvas.ui, ":");
  put_key_cap(canvas, row.right, row, ":", colors.faint);
  row.left = put_fitted(canvas, row, "(casebook) ", {Font::code_small, colors.faint});
  put_fitted(canvas, row, page.screen.inspector.last_command(), {Font::code_small, colors.muted});
}

}  // namespace

void inspected_source(const Column& canvas, const Rect& area, const Inspected& page) {
  Ui& ui = canvas.ui;
  fill(canvas, area, ui.colors.source);
  const bool has_source = page.playback.code_of(page.view.line) != nullptr;
  const Rect heading{area.left, area.top, area.right, area.top + ui.px(44)};
  Rect row{heading.left + ui.px(24), heading.top, heading.right - ui.px(12), heading.bottom};
  program_buttons(canvas, row, page.screen.content);
  const InspectedProgram& program = page.screen.content.recordings.program;
  const std::string remark = fmt::format("{}{}", program.test, fmt::join(program.arguments, " "));
  file_heading(canvas, row,
               has_source ? page.playback.files[page.view.line.file].name : "No Source",
               remark.empty() ? "built with -G" : printable_line(remark));
  fill(canvas, {area.left, heading.bottom - 1, area.right, heading.bottom}, ui.colors.border);

  const Rect foot{area.left, area.bottom - ui.px(80), area.right, area.bottom};
  scrolling_area(ui, "source", {area.left, heading.bottom, area.right, foot.top}, 0,
                 page.screen.inspector.source_scroll, [&](Column& column) {
                   column.gap(6);
                   if (has_source) inspected_lines(column, page);
                   column.gap(12);
                 });
  fill(canvas, foot, ui.colors.page);
  fill(canvas, {foot.left, foot.top, foot.right, foot.top + 1}, ui.colors.border);
  const Rect rows = foot.grown(-ui.px(12), 0);
  if (has_source) {
    line_bar(canvas, {rows.left + ui.px(10), rows.top + 1, rows.right, rows.top + ui.px(43)}, page);
  }
  command_line(canvas, {rows.left, rows.top + ui.px(43), rows.right, rows.bottom - ui.px(7)}, page);
}

}  // namespace casebook::viewer
