#pragma once

#include <imgui.h>

#include <algorithm>

namespace casebook::viewer {

/// In pixels.
struct Rect {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  ImVec2 min() const { return {left, top}; }
  ImVec2 max() const { return {right, bottom}; }
  ImVec2 centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Rect grown(float x, float y) const { return {left - x, top - y, right + x, bottom + y}; }
  /// Its width or height is negative if they do not meet.
  Rect cut_to(const Rect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  bool holds(ImVec2 point) const {
    return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
  }
};

}  // namespace casebook::viewer
