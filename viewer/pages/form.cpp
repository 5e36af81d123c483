#include <algorithm>

#include "viewer/pages/looks.hpp"
#include "viewer/state/trial_form.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/text_field.hpp"

namespace casebook::viewer {
namespace {

constexpr float form_row_height = 30;

float choice_width(const Ui& ui, const Button& choice) {
  return std::ceil(width_of(ui, Font::small, choice.label)) + ui.px(20);
}

/// One strip, as many as fit it from the front of `choices`. Returns how many that is.
std::size_t put_choice_strip(const Column& column, const Rect& row,
                             std::span<const Button> choices) {
  const Palette& colors = column.ui.colors;
  const float inset = column.px(3);
  std::size_t count = 0;
  float right = row.left + 2 * inset;
  for (const Button& choice : choices) {
    if (count > 0 && right + choice_width(column.ui, choice) > row.right) break;
    right += choice_width(column.ui, choice);
    ++count;
  }
  fill(column, {row.left, row.top, right, row.bottom}, colors.source, 8);
  outline(column, {row.left, row.top, right, row.bottom}, colors.border, 8);
  float x = row.left + inset;
  for (const Button& choice : choices.first(count)) {
    const Rect area{x, row.top + inset, x + choice_width(column.ui, choice), row.bottom - inset};
    const bool is_chosen = choice.look == Button::Look::primary;
    const bool lit = control(column, area, choice.request);
    if (is_chosen || lit)
      fill(column, area, is_chosen ? with_alpha(colors.accent, 0.2F) : colors.hover, 6);
    put_centred(column, area, choice.label,
                {Font::small, is_chosen ? colors.accent
                              : lit     ? colors.text
                                        : colors.muted});
    x = area.right;
  }
  return count;
}

void setting_field(const Column& column, const Rect& area, const evidence::Setting& setting,
                   std::size_t index, const Navigation& navigation) {
  Ui& ui = column.ui;
  const Request edit{Action::edit_parameter, static_cast<int>(index)};
  const int place = ui.controls;
  const std::size_t requests_before = ui.requests.size();
  const bool lit = control(column, area, edit, setting.name + " field");
  if (ui.requests.size() != requests_before) ui.focus.index = place;  // Tab goes on from here.
  // Also after Enter, or the next number would turn the page.
  const bool has_focus = ui.focus.index == place && ui.anchor == ui.focus.anchor;
  if (column.draw != nullptr && has_focus && !navigation.typing) ui.requests.push_back(edit);
  if (navigation.typing && typed_parameter(navigation) == index) {
    return text_field(column, area, *navigation.typing, Font::code, setting.value);
  }
  fill(column, area, ui.colors.source, 7);
  outline(column, area, lit ? ui.colors.faint : ui.colors.border, 7);
  put_fitted(column, area.grown(-column.px(10), 0), setting.value, {Font::code});
}

void setting_fields(Column& column, std::span<const evidence::Setting> settings,
                    const Navigation& navigation) {
  const Palette& colors = column.ui.colors;
  const float spacing = column.px(10);
  const auto across = std::clamp<std::size_t>(
      static_cast<std::size_t>((column.width() + spacing) / column.px(160)), 1, settings.size());
  const float pitch =
      std::min((column.width() + spacing) / static_cast<float>(across), column.px(260));
  for (std::size_t first = 0; first < settings.size(); first += across) {
    const Rect labels = column.take(column.px(22));
    const Rect fields = column.take(column.px(form_row_height));
    column.gap(10);
    for (std::size_t index = first; index < std::min(first + across, settings.size()); ++index) {
      const evidence::Setting& setting = settings[index];
      const float left = std::round(column.left + static_cast<float>(index - first) * pitch);
      const float right = std::round(left + pitch - spacing);
      const Rect label{left, labels.top, right, labels.bottom - column.px(3)};
      const float end = put_fitted(column, label, setting.name, {Font::small, colors.muted});
      if (setting.value != setting.reported && !setting.reported.empty()) {
        put_fitted(column, {end + column.px(8), label.top, right, label.bottom},
                   "reported: " + setting.reported, {Font::small, colors.faint});
      }
      setting_field(column, {left, fields.top, right, fields.bottom}, setting, index, navigation);
    }
  }
}

}  // namespace

void choice_strips(Column& column, std::span<const evidence::Offer> offers) {
  if (!column.ui.anchor) column.ui.anchor = column.ui.controls;
  const std::vector<Button> all = buttons_for(offers);
  for (std::span<const Button> rest = all; !rest.empty();) {
    if (rest.size() != all.size()) column.gap(6);
    rest = rest.subspan(put_choice_strip(column, column.take(column.px(form_row_height)), rest));
  }
}

void trial_form(Column& column, const evidence::block::Form& form, const Navigation& navigation) {
  const Palette& colors = column.ui.colors;
  column.ui.anchor = column.ui.controls;
  panel(column, card_style(colors), [&](Column& inner) {
    if (!form.settings.empty()) {
      inner.gap(-4);
      setting_fields(inner, form.settings, navigation);
    }
    const std::vector<Button> debug = buttons_for({&form.debug, 1});
    const Rect debug_area{inner.right - choice_width(inner.ui, debug[0]) - inner.px(6), inner.y,
                          inner.right, inner.y + inner.px(form_row_height)};
    Column tools = inner;
    tools.right = debug_area.left - inner.px(8);
    choice_strips(tools, form.tools);
    put_choice_strip(inner, debug_area, debug);
    if (under_mouse(inner, debug_area)) {
      inner.ui.tooltip = Tooltip{debug_area, "Build for the debugger, with no optimisation"};
    }
    inner.y = tools.y + inner.px(10);

    Rect row = inner.take(inner.px(32));
    row.right = put_buttons_right(inner, row, buttons_for(form.offers)) - inner.px(12);
    put_fitted(inner, row, form.status.empty() ? form.subject : form.status,
               {Font::small, form.status.empty() ? colors.faint : colors.accent});
  });
}

}  // namespace casebook::viewer
