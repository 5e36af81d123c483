#include "viewer/widgets/icons.hpp"

#include <initializer_list>
#include <numbers>

namespace casebook::viewer {

void put_icon(const Column& column, Icon icon, ImVec2 centre, Color color, float size) {
  if (column.draw == nullptr) return;
  ImDrawList& draw = *column.draw;
  constexpr float pi = std::numbers::pi_v<float>;
  // The shapes lie on a grid from -8 to 8.
  const float unit = size * column.ui.scale / 16;
  const auto at = [&](float x, float y) {
    return ImVec2(centre.x + x * unit, centre.y + y * unit);
  };
  const auto stroke = [&](ImDrawFlags flags = ImDrawFlags_None) {
    draw.PathStroke(color, flags, std::max(1.5F * unit, 1.4F * column.ui.scale));
  };
  const auto line = [&](std::initializer_list<ImVec2> points) {
    for (const ImVec2& point : points) draw.PathLineTo(at(point.x, point.y));
    stroke();
  };
  const auto box = [&](ImVec2 from, ImVec2 to) {
    draw.PathRect(at(from.x, from.y), at(to.x, to.y), 1.5F * unit);
    stroke(ImDrawFlags_Closed);
  };
  const auto arc = [&](float y, float radius, float from, float to) {
    draw.PathArcTo(at(0, y), radius * unit, from * pi, to * pi, 24);
  };
  const auto dot = [&](float x, float y) { draw.AddCircleFilled(at(x, y), 1.15F * unit, color); };

  switch (icon) {
    case Icon::list:
      for (const float y : {-4.5F, 0.0F, 4.5F}) {
        dot(-6, y);
        line({{-2.5F, y}, {7, y}});
      }
      break;
    case Icon::theme:
      arc(0, 7, 0, 1.92F);
      stroke(ImDrawFlags_Closed);
      arc(0, 7, -0.5F, 0.5F);
      draw.PathFillConvex(color);
      break;
    case Icon::present:
      box({-7.5F, -6.5F}, {7.5F, 3.5F});
      line({{0, 3.5F}, {0, 7}});
      line({{-4, 7}, {4, 7}});
      break;
    case Icon::help:
      arc(-3, 3.8F, 1, 2.25F);
      line({{0, 1.6F}, {0, 3.4F}});
      dot(0, 6.6F);
      break;
    case Icon::lock:
      draw.AddRectFilled(at(-6, -1), at(6, 7.5F), color, 2 * unit);
      draw.PathLineTo(at(-3.5F, -1));
      arc(-3.5F, 3.5F, 1, 2);
      line({{3.5F, -1}});
      break;
    case Icon::tick:
      line({{-6, 0.5F}, {-2, 4.5F}, {6, -4.5F}});
      break;
    case Icon::cross:
      line({{-5, -5}, {5, 5}});
      line({{5, -5}, {-5, 5}});
      break;
    case Icon::copy:
      box({-2.5F, -2.5F}, {6.5F, 6.5F});
      line({{-6, 3}, {-6, -6}, {3, -6}});
      break;
    case Icon::left:
      line({{2.5F, -5}, {-2.5F, 0}, {2.5F, 5}});
      break;
    case Icon::right:
      line({{-2.5F, -5}, {2.5F, 0}, {-2.5F, 5}});
      break;
    case Icon::down:
      line({{-5, -2.5F}, {0, 2.5F}, {5, -2.5F}});
      break;
    case Icon::warning:
      arc(0, 7.5F, 0, 1.92F);
      stroke(ImDrawFlags_Closed);
      line({{0, -4.2F}, {0, 1.2F}});
      dot(0, 3.8F);
      break;
  }
}

}  // namespace casebook::viewer
