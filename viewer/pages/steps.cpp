#include <fmt/format.h>

#include <algorithm>

#include "evidence/walkthrough/numbers.hpp"
#include "support/text.hpp"
#include "viewer/pages/looks.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/error_parts.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/prose.hpp"

namespace casebook::viewer {
namespace {

using evidence::StepView;
using evidence::ValueView;

/// A value's name and number and, where the register could not hold it, what it should have been.
void value_row(Column& column, const ValueView& value, float name_width) {
  const Ui& ui = column.ui;
  Rect row = column.take(ui.px(26));
  put_fitted(column, {row.left, row.top, row.left + name_width, row.bottom}, value.name,
             {Font::code_small, ui.colors.muted});
  const float start = row.left + name_width + ui.px(16);
  float x = start;

  const auto number = [&](const std::string& text, Color color, std::vector<evidence::Card> forms) {
    const float width = std::min(width_of(ui, Font::code, text), row.right - x);
    const Rect area = Rect{x, row.top, x + width, row.bottom}.grown(ui.px(5), -ui.px(2));
    const bool lit = control(column, area, {Action::copy, 0, text});
    if (lit || color != ui.colors.text) fill(column, area, with_alpha(color, 0.14F), 5);
    x = put_fitted(column, {x, row.top, row.right, row.bottom}, text, {Font::code, color}) +
        ui.px(14);
    if (lit && !forms.empty()) column.ui.tooltip = Tooltip{area, {}, std::move(forms)};
  };
  number(value.text, value.true_value ? ui.colors.fault : ui.colors.text, value.forms);
  if (!value.true_value) return;

  constexpr std::string_view label = evidence::true_value_label;
  const float needed =
      width_of(ui, Font::small, label) + ui.px(12) + width_of(ui, Font::code, *value.true_value);
  if (x + needed > row.right) {
    row = column.take(row.height());
    x = std::max(row.left, std::min(start, row.right - needed));
  }
  x = put_text(column, x, row, label, {Font::small, ui.colors.faint}) + ui.px(12);
  number(*value.true_value, ui.colors.good, evidence::number_forms(*value.true_value));
}

/// The step's number, and its place and badge on the right. Returns the room between them.
Rect step_heading(Column& column, const StepView& step, bool current) {
  const Ui& ui = column.ui;
  const Color color = color_of(step.mark.kind, ui.colors);
  Rect row = column.take(ui.px(24));
  put_number(column, {row.left + ui.px(9), row.centre().y}, step.mark.label, color, current);
  row.left += ui.px(28);
  if (!step.badge.empty()) {
    row.right -= pill_width(ui, step.badge);
    put_pill(column, row.right, row, step.badge, ui.colors.origin);
    row.right -= ui.px(8);
  }
  return row;
}

void step_tools(Column& column, const evidence::block::Steps& steps) {
  using enum evidence::NotesEdit::Kind;
  std::vector<Choice> tools{{"Reword", write_request(reword_step)}};
  if (steps.current > 0) tools.push_back({"Earlier", write_request(move_earlier)});
  if (steps.current + 1 < steps.steps.size()) tools.push_back({"Later", write_request(move_later)});
  tools.push_back({"Hide", write_request(hide_step)});
  tools.push_back({"The origin", write_request(toggle_origin),
                   steps.steps[steps.current].mark.kind == evidence::MarkKind::origin});
  column.gap(6);
  chip_rows(column, tools);
}

Rect current_step(Column& column, const evidence::block::Steps& steps, bool has_tools) {
  const StepView& step = steps.steps[steps.current];
  const Palette& colors = column.ui.colors;
  const Color color = color_of(step.mark.kind, colors);
  float name_width = 0;
  for (const ValueView& value : step.values) {
    name_width = std::max(name_width, width_of(column.ui, Font::code_small, value.name));
  }
  return panel(column, {colors.card, color, 10, 9}, [&](Column& inner) {
    const Rect row = step_heading(inner, step, true);
    put_fitted(inner, row, step.mark.place.text, {Font::code_small, color});
    inner.left = row.left;
    inner.gap(2);
    prose(inner, step.text, Font::body);
    if (!step.values.empty()) inner.gap(6);
    for (const ValueView& value : step.values) {
      value_row(inner, value, std::min(name_width, inner.width() * 0.45F));
    }
    if (!step.aside.empty()) {
      inner.gap(4);
      paragraph(inner, step.aside, {Font::small, colors.faint});
    }
    if (has_tools) step_tools(inner, steps);
  });
}

void other_step(Column& column, const StepView& step, int index) {
  const Request select{Action::select_item, index};
  const auto contents = [&](Column& inner) {
    const Rect row = step_heading(inner, step, false);
    const Rect room = put_place(inner, row, step.mark.place.text, inner.ui.colors.faint);
    if (step.text.empty()) return;
    // A badge and a place can leave only a word or two for each line.
    const bool fits_beside = room.width() >= inner.width() / 2;
    Column text = inner.within(fits_beside ? Rect{room.left, room.top + inner.px(2), room.right}
                                           : Rect{row.left, row.bottom, inner.right});
    prose(text, step.text, Font::small, inner.ui.colors.muted);
    inner.y = std::max(inner.y, text.y + inner.px(2));
  };
  panel(column, {0, 0, 10, 3}, contents, &select);
}

}  // namespace

void step_list(Column& column, const evidence::block::Steps& steps, bool scroll_to_current,
               const evidence::Manuscript* editable) {
  const Palette& colors = column.ui.colors;
  const std::size_t count = steps.steps.size();
  if (count > 0) {
    const Rect row = column.take(column.px(32));
    put_text(column, row.left, row, fmt::format("STEP {} OF {}", steps.current + 1, count),
             {Font::label, colors.faint});
    put_buttons_right(column, row,
                      {{icon_button(Icon::left, "Previous step", {Action::previous_item}),
                        icon_button(Icon::right, "Next step", {Action::next_item})}});
  }
  for (std::size_t i = 0; i < count; ++i) {
    column.gap(2);
    if (i != steps.current) {
      other_step(column, steps.steps[i], static_cast<int>(i));
    } else if (const Rect area = current_step(column, steps, editable != nullptr);
               scroll_to_current) {
      bring_into_view(column, area);
    }
  }
  column.gap(8);
  balanced_paragraph(column, steps.caption, {Font::small, colors.faint, Markup::prose});
  if (const std::size_t left_out = editable != nullptr ? editable->left_out() : 0) {
    column.gap(6);
    chip_rows(column, {{{"Bring back " + counted(left_out, "step"),
                         write_request(evidence::NotesEdit::Kind::restore_steps)}}});
  }
}

void explanation(Column& column, const evidence::block::Explanation& text) {
  column.gap(-12);  // level with the steps' own heading
  if (!text.prose.empty()) section(column, text.title);
  prose(column, text.prose, Font::body);
  if (!text.claims.empty()) section(column, text.claims_title);
  const Palette& colors = column.ui.colors;
  for (const evidence::ClaimView& claim : text.claims) {
    if (&claim != text.claims.data()) column.gap(8);
    panel(column, card_style(colors), [&](Column& inner) {
      paragraph(inner, claim.answer, {Font::small, claim.is_right ? colors.good : colors.origin});
      if (claim.because.empty()) return;
      inner.gap(4);
      paragraph(inner, claim.because);
    });
  }
}

}  // namespace casebook::viewer
