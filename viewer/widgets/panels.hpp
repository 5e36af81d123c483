#pragma once

#include <span>
#include <string_view>

#include "viewer/state/navigation.hpp"
#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

struct PanelStyle {
  Color fill = 0;
  Color border = 0;
  float padding_x = 14;
  float padding_y = 12;
};

PanelStyle card_style(const Palette& colors);
PanelStyle tinted_style(Color color);

/// A rounded box as tall as its contents. With a request, it is a control.
Rect panel(Column& column, const PanelStyle& style, const Contents& contents,
           const Request* on_press = nullptr);

/// A tight panel for rows that are controls.
void list_panel(Column& column, const Contents& rows);

/// Two columns that share the width, `left_width` pixels for the first.
void side_by_side(Column& column, float left_width, const Contents& left, const Contents& right);

void warning(Column& column, std::string_view text);
void bullets(Column& column, std::span<const std::string> items, Color color);

/// Lines in the monospace font, wrapped, with a button that copies them.
void text_block(Column& column, std::span<const std::string> lines);
void corner_copy_button(const Column& column, const Rect& area, const std::string& text);

/// A part of the window that scrolls by itself, with a margin to each side of its contents.
void scrolling_area(Ui& ui, const char* name, const Rect& area, float margin, Scroll& scroll,
                    const Contents& contents);

/// Draws `ui.tooltip` above everything else.
void draw_tooltip(Ui& ui);

}  // namespace casebook::viewer
