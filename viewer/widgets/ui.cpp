#include "viewer/widgets/ui.hpp"

#include <algorithm>

namespace casebook::viewer {

bool Column::shows(const Rect& area) const {
  return draw != nullptr && area.bottom >= draw->GetClipRectMin().y &&
         area.top <= draw->GetClipRectMax().y;
}

float height_of(const Column& column, const Contents& contents) {
  Column dry{column.ui, nullptr, column.left, column.right, 0};
  contents(dry);
  return dry.y;
}

void fill(const Column& column, const Rect& area, Color color, float radius) {
  if (!column.shows(area)) return;
  column.draw->AddRectFilled(area.min(), area.max(), color, column.px(radius));
  if (column.ui.transcriber != nullptr && color == with_alpha(color, 1)) {
    column.ui.transcriber->add_cover(*column.draw, area);
  }
}

void outline(const Column& column, const Rect& area, Color color, float radius, float width) {
  if (!column.shows(area)) return;
  column.draw->AddRect(area.min(), area.max(), color, column.px(radius), ImDrawFlags_None,
                       std::max(1.0F, column.px(width)));
}

bool control(const Column& column, const Rect& area, const Request& request,
             std::string_view name) {
  const Press press = pressable(column, area, name);
  if (press.is_pressed) column.ui.requests.push_back(request);
  return press.is_lit;
}

Press pressable(const Column& column, const Rect& area, std::string_view name) {
  if (column.draw == nullptr || area.width() <= 0 || area.height() <= 0) return {};
  Ui& ui = column.ui;
  const int index = ui.controls++;
  const bool focused = ui.focus.index == index;
  if (ui.transcriber != nullptr) ui.transcriber->add_control(*column.draw, area, name, focused);

  ImGui::SetCursorScreenPos(area.min());
  ImGui::PushID(index);
  const bool clicked = ImGui::InvisibleButton("control", {area.width(), area.height()});
  ImGui::PopID();
  const bool hovered = ImGui::IsItemHovered();
  if (hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

  if (clicked) ui.focus.index.reset();
  if (focused) {
    if (ui.focus.moved) bring_into_view(column, area);
    outline(column, area.grown(ui.px(2), ui.px(2)), ui.colors.accent, 8, 2);
  }
  return {hovered || focused, clicked || (focused && ui.focus.activated)};
}

bool under_mouse(const Column& column, const Rect& area) {
  return column.draw != nullptr && ImGui::IsWindowHovered() &&
         ImGui::IsMouseHoveringRect(area.min(), area.max());
}

void bring_into_view(const Column& column, const Rect& area) {
  if (column.draw == nullptr) return;
  const float margin = column.px(24);
  const float top = ImGui::GetWindowPos().y + margin;
  const float bottom = top + ImGui::GetWindowHeight() - 2 * margin;
  // The top of a tall area matters more than its end.
  const float shift = std::min(area.top - top, std::max(0.0F, area.bottom - bottom));
  if (shift != 0) ImGui::SetScrollY(std::max(0.0F, ImGui::GetScrollY() + shift));
}

}  // namespace casebook::viewer
