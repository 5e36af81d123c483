#include "viewer/widgets/choices.hpp"

#include <algorithm>

namespace casebook::viewer {
namespace {

constexpr float chip_height = 26;
constexpr float chip_spacing = 6;

float chip_width(const Ui& ui, const Choice& chip) {
  return std::min(std::ceil(width_of(ui, Font::small, chip.label)) + ui.px(21), ui.px(260));
}

}  // namespace

float width_of(const Ui& ui, std::span<const Choice> chips) {
  float width = 0;
  for (const Choice& chip : chips) width += chip_width(ui, chip) + ui.px(chip_spacing);
  return std::max(0.0F, width - ui.px(chip_spacing));
}

void put_chips(const Column& column, float x, const Rect& row, std::span<const Choice> chips) {
  const Palette& colors = column.ui.colors;
  const float top = std::round(row.centre().y - column.px(chip_height) / 2);
  for (const Choice& chip : chips) {
    const Rect area{x, top, x + chip_width(column.ui, chip), top + column.px(chip_height)};
    const bool lit = control(column, area, chip.request);
    fill(column, area,
         chip.is_chosen ? with_alpha(colors.accent, 0.16F)
         : lit          ? colors.hover
                        : colors.card,
         13);
    outline(column, area, chip.is_chosen ? with_alpha(colors.accent, 0.7F) : colors.border, 13);
    put_fitted(column, area.grown(-column.px(10), 0), chip.label,
               {Font::small, chip.is_chosen || lit ? colors.text : colors.muted});
    x = area.right + column.px(chip_spacing);
  }
}

void chip_rows(Column& column, std::span<const Choice> chips) {
  while (!chips.empty()) {
    std::size_t count = 1;
    while (count < chips.size() && width_of(column.ui, chips.first(count + 1)) <= column.width()) {
      ++count;
    }
    put_chips(column, column.left, column.take(column.px(chip_height + chip_spacing)),
              chips.first(count));
    chips = chips.subspan(count);
  }
}

void tab_row(Column& column, std::span<const Choice> tabs) {
  const Palette& colors = column.ui.colors;
  const Rect row = column.take(column.px(40));
  fill(column, {row.left, row.bottom - 1, row.right, row.bottom}, colors.border);
  float text_width = 0;
  for (const Choice& tab : tabs)
    text_width += std::ceil(width_of(column.ui, Font::small, tab.label));
  const auto count = static_cast<float>(tabs.size());
  const float padding =
      std::clamp(std::floor((row.width() - text_width) / (2 * count)), column.px(3), column.px(12));
  const float squeeze = std::min(1.0F, (row.width() - 2 * count * padding) / text_width);

  float x = row.left;
  for (const Choice& tab : tabs) {
    const float width = std::ceil(width_of(column.ui, Font::small, tab.label) * squeeze);
    const Rect area{x, row.top + column.px(6), x + width + 2 * padding, row.bottom};
    const Rect face{area.left, area.top, area.right, area.bottom - column.px(5)};
    const bool lit = control(column, face, tab.request, tab.label);
    if (lit) fill(column, face, colors.hover, 7);
    if (tab.is_chosen) {
      fill(column, {area.left, area.bottom - column.px(2), area.right, area.bottom}, colors.accent);
    }
    put_fitted(column, {face.left + padding, face.top, face.right, face.bottom}, tab.label,
               {Font::small, tab.is_chosen || lit ? colors.text : colors.muted});
    x = area.right;
  }
}

std::optional<std::size_t> dragged_position(const Column& column, const Rect& area,
                                            std::size_t count, std::string_view name,
                                            const Request& by_keyboard) {
  if (column.draw == nullptr || area.width() <= 0 || count == 0) return std::nullopt;
  const Press press = pressable(column, area, name);
  if (press.is_pressed && column.ui.focus.activated) column.ui.requests.push_back(by_keyboard);
  const bool is_held = ImGui::IsItemActive() || (press.is_pressed && !column.ui.focus.activated);
  if (!is_held || !ImGui::IsMousePosValid()) return std::nullopt;
  const double share = std::clamp((ImGui::GetMousePos().x - area.left) / area.width(), 0.0F, 1.0F);
  return std::min(static_cast<std::size_t>(share * static_cast<double>(count)), count - 1);
}

}  // namespace casebook::viewer
