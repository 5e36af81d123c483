#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "viewer/widgets/text.hpp"

// Controls that show which of several things is chosen.
namespace casebook::viewer {

struct Choice {
  std::string label;
  Request request;
  bool is_chosen = false;
};

float width_of(const Ui& ui, std::span<const Choice> chips);
void put_chips(const Column& column, float x, const Rect& row, std::span<const Choice> chips);
/// On as many rows as they need.
void chip_rows(Column& column, std::span<const Choice> chips);

/// Underlined like the pages' tabs. They shrink to fit.
void tab_row(Column& column, std::span<const Choice> tabs);

/// Makes an area a control that is dragged along `count` positions. Returns the one that the mouse
/// holds. Enter posts `by_keyboard`.
std::optional<std::size_t> dragged_position(const Column& column, const Rect& area,
                                            std::size_t count, std::string_view name,
                                            const Request& by_keyboard);

}  // namespace casebook::viewer
