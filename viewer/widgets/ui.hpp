#pragma once

#include <imgui.h>

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"
#include "viewer/platform/fonts.hpp"
#include "viewer/state/request.hpp"
#include "viewer/widgets/palette.hpp"
#include "viewer/widgets/rect.hpp"
#include "viewer/widgets/transcriber.hpp"

namespace casebook::viewer {

/// Which control Tab has reached, counted in the order of drawing.
struct Focus {
  std::optional<int> index;
  int count = 0;  ///< of the controls in the last frame
  bool moved = false;
  bool activated = false;
  std::optional<int> anchor;  ///< as the last frame had it
};

struct Tooltip {
  Rect anchor;
  std::string text;
  std::vector<evidence::Card> rows;
};

/// What all widgets of one frame share.
struct Ui {
  const Palette& colors;
  const Fonts& fonts;
  float scale = 1;
  Focus& focus;
  Transcriber* transcriber = nullptr;  ///< only where a transcript was asked for

  int controls = 0;
  /// The first of some controls that keep the focus while those before them come and go.
  std::optional<int> anchor;
  std::optional<Tooltip> tooltip;
  std::vector<Request> requests;

  /// Layout units as whole pixels, which keeps edges sharp.
  float px(float units) const { return std::round(units * scale); }
};

/// A strip that widgets fill from the top. With no draw list they only move `y`, which is how a
/// panel learns its height before it draws its background.
struct Column {
  Ui& ui;
  ImDrawList* draw = nullptr;
  float left = 0;
  float right = 0;
  float y = 0;

  float width() const { return right - left; }
  float px(float units) const { return ui.px(units); }
  void gap(float units) { y += px(units); }
  /// Claims the next `height` pixels.
  Rect take(float height) {
    y += height;
    return {left, y - height, right, y};
  }
  Column within(const Rect& area) const { return {ui, draw, area.left, area.right, area.top}; }
  Column indented(float pixels) const { return {ui, draw, left + pixels, right, y}; }
  /// Whether any of the area would be seen.
  bool shows(const Rect& area) const;
};

using Contents = std::function<void(Column&)>;

float height_of(const Column& column, const Contents& contents);

void fill(const Column& column, const Rect& area, Color color, float radius = 0);
void outline(const Column& column, const Rect& area, Color color, float radius, float width = 1);

/// Makes an area a control that the mouse and Tab can reach, and that posts `request` when pressed.
/// Returns whether it is under the mouse or has the focus. Only one with no text in it needs a
/// `name`.
bool control(const Column& column, const Rect& area, const Request& request,
             std::string_view name = {});

struct Press {
  bool is_lit = false;  ///< under the mouse, or with the focus
  bool is_pressed = false;
};

/// The same, for a widget that tells its caller what was pressed.
Press pressable(const Column& column, const Rect& area, std::string_view name = {});

bool under_mouse(const Column& column, const Rect& area);

/// Scrolls the area that is being drawn by as little as shows `area`.
void bring_into_view(const Column& column, const Rect& area);

}  // namespace casebook::viewer
