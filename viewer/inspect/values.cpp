#include <fmt/format.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/text.hpp"
#include "viewer/inspect/page.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

void touch_rows(Column& column, std::span<const inspect::Touch> touches) {
  constexpr std::size_t most_shown = 8;
  const Palette& colors = column.ui.colors;
  for (const inspect::Touch& touch : touches.first(std::min(touches.size(), most_shown))) {
    // What a step reads has a story; several elements at once have no name to ask by.
    const bool has_story = touch.access != evidence::Access::write &&
                           touch.value.look != inspect::ValueText::Look::wrong &&
                           !contains(touch.place, " ");
    Rect row = value_row(column, {Action::show_buffer, static_cast<int>(touch.where.object)},
                         has_story ? touch.place : "");
    const bool reads = touch.access == evidence::Access::read;
    put_text(column, row.left, row, reads ? "reads" : "writes",
             {Font::small, reads ? colors.accent : colors.origin});
    row.left += column.px(52);
    row.left = put_fitted(column, row, touch.place, {Font::code_small}) + column.px(14);
    put_fitted(column, row, touch.value.text, {Font::code_small, ink_of(touch.value.look, colors)});
  }
  if (!touches.empty() && touches.size() <= most_shown) return;
  const Rect row = column.take(column.px(value_row_height)).grown(-column.px(8), 0);
  put_fitted(column, row,
             touches.empty() ? "touches no shared or global memory"
                             : fmt::format("and {} more", touches.size() - most_shown),
             {Font::small, colors.faint});
}

void variable_rows(Column& column, std::span<const inspect::VariableRow> rows) {
  const Ui& ui = column.ui;
  const auto indent_of = [&](const inspect::VariableRow& row) {
    return ui.px(14 + 14 * float(row.depth));
  };
  float name_width = ui.px(70);
  for (const inspect::VariableRow& row : rows) {
    name_width = std::max(name_width, indent_of(row) + width_of(ui, Font::code_small, row.label));
  }
  name_width = std::ceil(std::min(name_width + ui.px(16), column.width() * 0.4F));

  for (const inspect::VariableRow& row : rows) {
    const bool is_scalar = !row.has_parts || row.type.ends_with("*");
    Rect area = value_row(
        column, {row.has_parts ? Action::open_value : Action::show_across, 0, row.expression},
        is_scalar ? row.expression : "");
    if (!column.shows(area)) continue;
    if (row.has_parts) {
      put_icon(column, row.is_open ? Icon::down : Icon::right,
               {area.left + indent_of(row) - ui.px(10), area.centre().y}, ui.colors.faint, 11);
    }
    put_fitted(column, {area.left + indent_of(row), area.top, area.left + name_width, area.bottom},
               row.label, {Font::code_small, ui.colors.muted});
    area.left += name_width;

    // The type gives way to a long value, down to a stub.
    const std::string value = row.is_open ? "" : row.value.text;
    const std::string coming =
        row.is_open || row.coming.text.empty() ? "" : " → " + row.coming.text;
    const float spare = area.width() - width_of(ui, Font::code_small, value + coming) - ui.px(14);
    const float type_width =
        std::ceil(std::min(width_of(ui, Font::small, row.type), std::max(spare, ui.px(84)))) + 1;
    put_fitted(column, {area.right - type_width, area.top, area.right, area.bottom}, row.type,
               {Font::small, ui.colors.faint});
    area.right -= type_width + ui.px(10);
    area.left = put_fitted(column, area, value,
                           {Font::code_small, ink_of(row.value.look, ui.colors), Markup::numbers});
    if (coming.empty() && area.width() > width_of(ui, Font::code_small, "  " + row.hex)) {
      put_text(column, area.left, area, "  " + row.hex, {Font::code_small, ui.colors.faint});
    }
    const bool turns_wrong = row.coming.look == inspect::ValueText::Look::wrong;
    if (area.width() > ui.px(40)) {
      put_fitted(column, area, coming,
                 {Font::code_small, turns_wrong ? ui.colors.fault : ui.colors.accent});
    }
  }
}

void call_rows(Column& column, const ValuesPanel& panel, std::size_t chosen) {
  const Palette& colors = column.ui.colors;
  for (std::size_t number = 0; number < panel.calls.size(); ++number) {
    Rect row = pressable_row(column, debug(fmt::format("frame {}", number)), number == chosen);
    const ValuesPanel::Call& call = panel.calls[number];
    row.right -= std::ceil(width_of(column.ui, Font::small, call.place));
    put_text(column, row.right, row, call.place, {Font::small, colors.faint});
    row.right -= column.px(10);
    put_fitted(column, row, call.function, {Font::code_small, number == chosen ? 0 : colors.muted});
  }
}

void comparison_rows(Column& column, const inspect::Comparison& comparison) {
  const Palette& colors = column.ui.colors;
  const auto put_row = [&](std::string_view name, const inspect::ValueText& own,
                           const inspect::ValueText& other, Font font, bool differs) {
    const Rect area = column.take(column.px(value_row_height));
    if (differs) fill(column, area.grown(0, -1), with_alpha(colors.origin, 0.1F), 5);
    const Rect row = area.grown(-column.px(8), 0);
    const float first = std::round(row.left + row.width() * 0.22F);
    const float second = std::round(row.left + row.width() * 0.61F);
    const auto put = [&](float left, float right, const inspect::ValueText& value) {
      const bool is_plain = value.look == inspect::ValueText::Look::plain;
      put_fitted(column, {left, row.top, right, row.bottom}, value.text,
                 {font, is_plain && !differs ? colors.muted : ink_of(value.look, colors)});
    };
    put_fitted(column, {row.left, row.top, first - column.px(8), row.bottom}, name,
               {font, differs ? colors.origin : colors.muted});
    put(first, second - column.px(8), own);
    put(second, row.right, other);
  };
  using enum inspect::ValueText::Look;
  put_row("", {"This thread", absent}, {"The other", absent}, Font::label, false);
  for (const bool differing : {true, false}) {
    for (const inspect::Comparison::Row& row : comparison.rows) {
      if (row.differs() == differing)
        put_row(row.name, row.own, row.other, Font::code_small, differing);
    }
  }
}

}  // namespace

Rect pressable_row(Column& column, const Request& request, bool is_chosen) {
  const Rect area = column.take(column.px(value_row_height));
  if (is_chosen) fill(column, area, with_alpha(column.ui.colors.accent, 0.12F), 5);
  if (control(column, area, request)) fill(column, area, column.ui.colors.hover, 5);
  return area.grown(-column.px(8), 0);
}

void draw_panel(Column& column, const ValuesPanel& panel, const Inspected& page) {
  if (page.screen.inspector.story()) story_section(column, *page.screen.inspector.story());
  section(column, "This step");
  list_panel(column, [&](Column& rows) { touch_rows(rows, panel.touches); });
  section(column, "Variables");
  if (panel.variables.empty()) {
    paragraph(column, "There are none here.", {Font::small, column.ui.colors.muted});
  } else {
    list_panel(column, [&](Column& rows) { variable_rows(rows, panel.variables); });
  }
  section(column, "Calls");
  list_panel(column, [&](Column& rows) { call_rows(rows, panel, page.debugger.frame_number()); });
}

void draw_panel(Column& column, const ComparePanel& panel, const Inspected& page) {
  const Palette& colors = column.ui.colors;
  const inspect::Path* peer = page.debugger.peer();
  column.gap(14);
  if (const auto& comparison = panel.comparison) {
    paragraph(column,
              fmt::format("The other is {}, which {}.", comparison->other, comparison->health));
    column.gap(4);
    paragraph(column, comparison->parting, {Font::small, colors.muted});
    column.gap(10);
    std::vector<Button> buttons{{"Swap them", {Action::swap_threads}}};
    if (comparison->parting_step) {
      buttons.insert(buttons.begin(),
                     {"Go to where they part", debug("part"), Button::Look::primary});
    }
    button_row(column, buttons);
    column.gap(12);
    if (!comparison->caveat.empty()) warning(column, comparison->caveat);
    list_panel(column, [&](Column& rows) { comparison_rows(rows, *comparison); });
  } else {
    paragraph(column, "Set this thread beside another, and see where their paths first part.",
              {Font::body, colors.muted});
    column.gap(10);
    button_row(column,
               {{{"Compare with a healthy thread", debug("compare"), Button::Look::primary}}});
  }

  const inspect::Playback& others = peer != nullptr ? peer->playback() : page.playback;
  ThreadMap map{
      others,
      panel.spread,
      {},
      {},
      fmt::format("compare block {} thread ", evidence::format_index(others.recording.block))};
  if (&others == &page.playback) map.focus = page.debugger.path().thread();
  if (peer != nullptr) map.peer = peer->thread();
  section(column, "Choose the other thread");
  thread_map(column, map);
  if (evidence::volume(page.playback.launch().shape.grid) == 1) return;
  section(column, "Or another block");
  block_map(column, page, "compare block ");
}

}  // namespace casebook::viewer
