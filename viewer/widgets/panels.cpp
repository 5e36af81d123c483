#include "viewer/widgets/panels.hpp"

#include <algorithm>

#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {
namespace {

void style_scrollbar(const Ui& ui) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.ScrollbarSize = ui.px(11);
  style.ScrollbarRounding = ui.px(6);
  style.GrabMinSize = ui.px(32);
  const auto set = [&](ImGuiCol part, float alpha) {
    style.Colors[part] = ImGui::ColorConvertU32ToFloat4(with_alpha(ui.colors.faint, alpha));
  };
  set(ImGuiCol_ScrollbarBg, 0);
  set(ImGuiCol_ScrollbarGrab, 0.4F);
  set(ImGuiCol_ScrollbarGrabHovered, 0.7F);
  set(ImGuiCol_ScrollbarGrabActive, 1);
}

}  // namespace

PanelStyle card_style(const Palette& colors) { return {colors.card, colors.border}; }

PanelStyle tinted_style(Color color) { return {with_alpha(color, 0.09F), with_alpha(color, 0.4F)}; }

Rect panel(Column& column, const PanelStyle& style, const Contents& contents,
           const Request* on_press) {
  const float pad_x = column.px(style.padding_x);
  const float pad_y = column.px(style.padding_y);
  Column inner = column.within(Rect{column.left, column.y, column.right}.grown(-pad_x, -pad_y));
  const Rect area = column.take(height_of(inner, contents) + 2 * pad_y);
  if (column.draw == nullptr) return area;

  const bool lit = on_press != nullptr && control(column, area, *on_press);
  fill(column, area, lit ? column.ui.colors.hover : style.fill, 8);
  outline(column, area, style.border, 8);
  contents(inner);
  return area;
}

void list_panel(Column& column, const Contents& rows) {
  panel(column, {column.ui.colors.card, column.ui.colors.border, 5, 5}, rows);
}

void side_by_side(Column& column, float left_width, const Contents& left, const Contents& right) {
  Column first = column.within({column.left, column.y, column.left + std::round(left_width)});
  Column second = column.indented(first.width() + column.px(20));
  left(first);
  right(second);
  column.y = std::max(first.y, second.y);
}

void warning(Column& column, std::string_view text) {
  const Color color = column.ui.colors.origin;
  PanelStyle style = tinted_style(color);
  style.padding_y = 8;
  panel(column, style, [&](Column& inner) {
    const float middle = inner.y + line_height(inner.ui, Font::small) / 2;
    put_icon(inner, Icon::warning, {inner.left + inner.px(7), middle}, color, 15);
    inner.left += inner.px(24);
    paragraph(inner, text, {Font::small, 0, Markup::prose});
  });
  column.gap(10);
}

void bullets(Column& column, std::span<const std::string> items, Color color) {
  for (const std::string& item : items) {
    if (&item != items.data()) column.gap(6);
    const float middle = std::round(column.y + line_height(column.ui, Font::body) / 2);
    const float radius = column.px(2.5F);
    fill(column, {column.left, middle - radius, column.left + 2 * radius, middle + radius}, color,
         3);
    Column text = column.indented(column.px(18));
    paragraph(text, item, {Font::body, column.ui.colors.muted, Markup::prose});
    column.y = text.y;
  }
}

void text_block(Column& column, std::span<const std::string> lines) {
  const Palette& colors = column.ui.colors;
  std::string whole;
  const Rect area = panel(column, {colors.source, colors.border}, [&](Column& inner) {
    inner.right -= inner.px(24);
    for (const std::string& line : lines) {
      paragraph(inner, line, {Font::code, 0, Markup::numbers});
      if (inner.draw != nullptr) whole += line + '\n';
    }
  });
  corner_copy_button(column, area, whole);
}

void corner_copy_button(const Column& column, const Rect& area, const std::string& text) {
  const Rect corner{area.left, area.top, area.right - column.px(4), area.top + column.px(40)};
  put_buttons_right(column, corner, {{icon_button(Icon::copy, "Copy", {Action::copy, 0, text})}});
}

void scrolling_area(Ui& ui, const char* name, const Rect& area, float margin, Scroll& scroll,
                    const Contents& contents) {
  style_scrollbar(ui);
  ImGui::SetCursorScreenPos(area.min());
  if (ImGui::BeginChild(name, {area.width(), std::max(1.0F, area.height())}, {},
                        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoNav)) {
    const float offset = ImGui::GetScrollY();
    const float shift = static_cast<float>(scroll.rows) * ui.px(24) +
                        static_cast<float>(scroll.screens) * area.height() * 0.75F;
    if (scroll.to_top || shift != 0) {
      ImGui::SetScrollY(scroll.to_top ? 0 : std::max(0.0F, std::round(offset + shift)));
    }
    // The selection is placed once the contents lie at the top, in the next frame.
    const bool defer_selection = scroll.to_top && scroll.to_selection;
    if (defer_selection) scroll.to_selection = false;

    const float top = area.top - offset;
    Column column{ui, ImGui::GetWindowDrawList(), area.left + margin, area.right - margin, top};
    if (ui.transcriber != nullptr) ui.transcriber->add_pane(*column.draw, area, name);
    contents(column);
    ImGui::SetCursorScreenPos({area.left, column.y});
    ImGui::Dummy({0, 0});

    // A margin's worth is not worth a press of the clicker.
    const float slack = ui.px(32);
    scroll = {.to_selection = defer_selection,
              .more_above = offset > slack,
              .more_below = column.y > area.bottom + slack};
  }
  ImGui::EndChild();
}

void draw_tooltip(Ui& ui) {
  if (!ui.tooltip) return;
  const Tooltip tip = *ui.tooltip;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  float label_width = 0;
  float value_width = 0;
  for (const evidence::Card& row : tip.rows) {
    label_width = std::max(label_width, width_of(ui, Font::small, row.label) + ui.px(16));
    value_width = std::max(value_width, width_of(ui, Font::code, row.value));
  }
  const PanelStyle style{ui.colors.hover, with_alpha(ui.colors.faint, 0.6F), 12, 8};
  const float wanted = std::max(label_width + value_width, width_of(ui, Font::small, tip.text));
  const float edge = ui.px(8);
  const float width = std::min(
      {std::ceil(wanted) + ui.px(2 * style.padding_x + 4), ui.px(860), window.x - 2 * edge});
  const Contents contents = [&](Column& outer) {
    panel(outer, style, [&](Column& inner) {
      if (!tip.text.empty()) paragraph(inner, tip.text, {Font::small});
      for (const evidence::Card& row : tip.rows) {
        const Rect line = inner.take(line_height(ui, Font::code));
        put_text(inner, line.left, line, row.label, {Font::small, ui.colors.muted});
        put_text(inner, line.right - width_of(ui, Font::code, row.value), line, row.value,
                 {Font::code});
      }
    });
  };

  const float left = std::clamp(std::round(tip.anchor.left), edge, window.x - width - edge);
  Column column{ui, ImGui::GetForegroundDrawList(), left, left + width,
                tip.anchor.bottom + ui.px(6)};
  const float height = height_of(column, contents);
  if (column.y + height > window.y) column.y = std::max(edge, tip.anchor.top - ui.px(6) - height);
  contents(column);
}

}  // namespace casebook::viewer
