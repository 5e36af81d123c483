#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "viewer/widgets/icons.hpp"
#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

struct Button {
  enum class Look : std::uint8_t { plain, primary, quiet };

  std::string label;
  Request request;
  Look look = Look::plain;
  std::optional<Icon> icon;
  bool icon_only = false;  ///< the label then goes into a tooltip
};

Button icon_button(Icon icon, std::string label, Request request);

// These set things side by side within a row, centred on its height, and return the far edge.

float width_of(const Ui& ui, std::span<const Button> buttons);
/// Each shows its key, if it has one.
float put_buttons(const Column& column, float x, const Rect& row, std::span<const Button> buttons);
/// Against the row's right end. Returns their left edge.
float put_buttons_right(const Column& column, const Rect& row, std::span<const Button> buttons);

float pill_width(const Ui& ui, std::string_view text);
float put_pill(const Column& column, float x, const Rect& row, std::string_view text, Color color);

float key_cap_width(const Ui& ui, std::string_view key);
float put_key_cap(const Column& column, float x, const Rect& row, std::string_view key,
                  Color color);

/// A step's number in a disc, the same in both panes.
void put_number(const Column& column, ImVec2 centre, std::string_view number, Color color,
                bool solid);

/// A row of buttons on a line of its own.
void button_row(Column& column, std::span<const Button> buttons);

}  // namespace casebook::viewer
