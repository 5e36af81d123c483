#include "viewer/widgets/controls.hpp"

#include <algorithm>
#include <cctype>

#include "viewer/state/keys.hpp"

namespace casebook::viewer {
namespace {

constexpr float button_height = 32;
constexpr float button_padding = 12;
constexpr float button_spacing = 8;
constexpr float icon_room = 24;

Rect centred_in(const Rect& row, float x, float width, float height) {
  const float top = std::round(row.centre().y - height / 2);
  return {std::round(x), top, std::round(x + width), top + height};
}

/// As printed on the keyboard.
std::string cap_label(std::string_view key) {
  std::string label(key);
  if (label.size() == 1) label[0] = static_cast<char>(std::toupper(label[0]));
  return label;
}

float button_width(const Ui& ui, const Button& button) {
  if (button.icon_only) return ui.px(button_height);
  const std::string_view key = key_for(button.request);
  return ui.px(2 * button_padding + (button.icon ? icon_room : 0)) +
         std::ceil(width_of(ui, Font::small, button.label)) +
         (key.empty() ? 0 : ui.px(4) + key_cap_width(ui, key));
}

void put_button(const Column& column, const Rect& area, const Button& button) {
  const Palette& colors = column.ui.colors;
  const bool lit =
      control(column, area, button.request, button.icon_only ? std::string_view(button.label) : "");
  Color ink = colors.text;
  if (button.look == Button::Look::primary) {
    fill(column, area, with_alpha(colors.accent, lit ? 0.85F : 1), 7);
    ink = colors.on_fill;
  } else if (button.look == Button::Look::plain) {
    fill(column, area, lit ? colors.hover : colors.card, 7);
    outline(column, area, colors.border, 7);
  } else if (lit) {
    fill(column, area, colors.hover, 7);
  } else {
    ink = colors.muted;
  }

  const std::string_view key = key_for(button.request);
  if (button.icon && button.icon_only) {
    put_icon(column, *button.icon, area.centre(), ink);
    const std::string suffix = key.empty() ? "" : " (" + cap_label(key) + ")";
    if (lit) column.ui.tooltip = Tooltip{area, button.label + suffix};
    return;
  }
  float x = area.left + column.px(button_padding);
  if (button.icon) {
    put_icon(column, *button.icon, {x + column.px(8), area.centre().y}, ink);
    x += column.px(icon_room);
  }
  x = put_text(column, x, area, button.label, {Font::small, ink});
  if (key.empty()) return;
  put_key_cap(column, x + column.px(8), area, key,
              button.look == Button::Look::primary ? ink : colors.faint);
}

}  // namespace

Button icon_button(Icon icon, std::string label, Request request) {
  return {std::move(label), std::move(request), Button::Look::quiet, icon, true};
}

float width_of(const Ui& ui, std::span<const Button> buttons) {
  float width = 0;
  for (const Button& button : buttons) width += button_width(ui, button) + ui.px(button_spacing);
  return std::max(0.0F, width - ui.px(button_spacing));
}

float put_buttons(const Column& column, float x, const Rect& row, std::span<const Button> buttons) {
  const float end = x + width_of(column.ui, buttons);
  for (const Button& button : buttons) {
    const Rect area = centred_in(row, x, button_width(column.ui, button), column.px(button_height));
    put_button(column, area, button);
    x = area.right + column.px(button_spacing);
  }
  return end;
}

float put_buttons_right(const Column& column, const Rect& row, std::span<const Button> buttons) {
  const float left = row.right - width_of(column.ui, buttons);
  put_buttons(column, left, row, buttons);
  return left;
}

float pill_width(const Ui& ui, std::string_view text) {
  return std::ceil(width_of(ui, Font::label, text)) + ui.px(16);
}

float put_pill(const Column& column, float x, const Rect& row, std::string_view text, Color color) {
  const Rect area = centred_in(row, x, pill_width(column.ui, text), column.px(20));
  fill(column, area, with_alpha(color, 0.15F), 10);
  put_centred(column, area, text, {Font::label, color});
  return area.right;
}

float key_cap_width(const Ui& ui, std::string_view key) {
  return std::max(ui.px(19), std::ceil(width_of(ui, Font::label, cap_label(key))) + ui.px(10));
}

float put_key_cap(const Column& column, float x, const Rect& row, std::string_view key,
                  Color color) {
  const Rect area = centred_in(row, x, key_cap_width(column.ui, key), column.px(19));
  fill(column, area, with_alpha(color, 0.14F), 4);
  put_centred(column, area, cap_label(key), {Font::label, color});
  return area.right;
}

void put_number(const Column& column, ImVec2 centre, std::string_view number, Color color,
                bool solid) {
  const float radius = column.px(9);
  const Rect area = Rect{centre.x, centre.y, centre.x, centre.y}.grown(radius, radius);
  if (!column.shows(area)) return;
  column.draw->AddCircleFilled(centre, radius, with_alpha(color, solid ? 1 : 0.2F), 32);
  put_centred(column, area, number, {Font::label, solid ? column.ui.colors.on_fill : color});
}

void button_row(Column& column, std::span<const Button> buttons) {
  put_buttons(column, column.left, column.take(column.px(button_height)), buttons);
}

}  // namespace casebook::viewer
