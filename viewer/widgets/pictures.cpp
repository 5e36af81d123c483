#include "viewer/widgets/pictures.hpp"

#include <algorithm>

#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

/// Where a label of that width starts when centred on `x`, yet kept inside the column.
float label_start(const Column& column, float x, float width) {
  return std::max(column.left, std::min(x - width / 2, column.right - width));
}

void address_picture(Column& column, const evidence::AddressPicture& picture) {
  const Ui& ui = column.ui;
  const Palette& colors = ui.colors;
  const float inset = ui.px(6);
  const auto x_of = [&](double position) {
    return std::round(column.left + inset +
                      static_cast<float>(position) * (column.width() - 2 * inset));
  };
  const Rect above = column.take(ui.px(22));
  const Rect band = column.take(ui.px(26));
  const Rect below = column.take(ui.px(24));
  const float axis = std::round(band.centre().y);
  const float hair = std::max(1.0F, ui.px(1));

  const Rect block{x_of(picture.allocation_begin), band.top, x_of(picture.allocation_end),
                   band.bottom};
  fill(column, {column.left, axis, block.left, axis + hair}, colors.faint);
  fill(column, {block.right, axis, column.right, axis + hair}, colors.faint);
  fill(column, block, with_alpha(colors.accent, 0.18F), 4);
  outline(column, block, colors.accent, 4);

  float free_from = column.left;
  auto ticks = picture.ticks;
  std::sort(ticks.begin(), ticks.end(), [](auto& a, auto& b) { return a.position < b.position; });
  for (const auto& tick : ticks) {
    const float x = x_of(tick.position);
    fill(column, {x, axis - ui.px(4), x + hair, axis + ui.px(5)}, colors.faint);
    const float start = label_start(column, x, width_of(ui, Font::small, tick.label));
    if (start < free_from) continue;
    free_from = put_text(column, start, below, tick.label, {Font::small, colors.faint}) + ui.px(8);
  }

  const float x = x_of(picture.address);
  const bool inside = x >= block.left && x <= block.right;
  const float name_width = width_of(ui, Font::label, picture.allocation_label);
  // The name goes inside the allocation, on the side away from the address, if there is room.

  Rect free = block;
  if (inside) (x < block.centre().x ? free.left : free.right) = x;
  const bool fits_inside = name_width + ui.px(12) < free.width();
  put_text(column, label_start(column, (fits_inside ? free : block).centre().x, name_width),
           fits_inside ? block : column.take(ui.px(16)), picture.allocation_label,
           {Font::label, colors.accent});

  if (!inside) {
    const float edge = x < block.left ? block.left : block.right;
    fill(column, {std::min(x, edge), axis - hair, std::max(x, edge), axis + 2 * hair},
         colors.fault);
  }
  fill(column, {x - hair, above.bottom - ui.px(2), x + hair, axis}, colors.fault);
  fill(column, Rect{x, axis, x, axis}.grown(ui.px(5), ui.px(5)), colors.fault, 5);
  put_text(column, label_start(column, x, width_of(ui, Font::label, picture.address_label)), above,
           picture.address_label, {Font::label, colors.fault});
  paragraph(column, picture.caption, {Font::small, colors.faint});
}

void cell_map(Column& column, const evidence::CellMap& map) {
  const Palette& colors = column.ui.colors;
  paragraph(column, map.title, {Font::small, colors.muted});
  column.gap(4);
  const auto columns = static_cast<float>(std::max(map.columns, 1U));
  const float pitch = std::clamp(std::floor(column.width() / columns), 2.0F, column.px(16));
  const float row_pitch = map.rows == 1 ? column.px(18) : std::min(pitch, column.px(12));
  const float seam = pitch >= column.px(8) ? column.px(2) : 1;
  const Rect area = column.take(row_pitch * static_cast<float>(map.rows));
  if (column.shows(area)) {
    for (std::size_t i = 0; i < map.counts.size(); ++i) {
      if (map.labels[i].empty()) continue;  // it only pads the last row
      const std::size_t row = i / map.columns;
      const float left = area.left + pitch * static_cast<float>(i % map.columns);
      const float top = area.top + row_pitch * static_cast<float>(row);
      const Rect cell{left, top, left + pitch - seam, top + row_pitch - seam};
      fill(column, cell, map.counts[i] > 0 ? colors.fault : with_alpha(colors.faint, 0.22F));
      if (under_mouse(column, cell.grown(seam / 2, seam / 2))) {
        column.ui.tooltip = Tooltip{cell, cell_text(map, i)};
      }
    }
  }
  column.gap(4);
  if (!map.caption.empty()) paragraph(column, map.caption, {Font::small, colors.faint});
}

}  // namespace

void address_panel(Column& column, const evidence::AddressPicture& picture) {
  panel(column, card_style(column.ui.colors),
        [&](Column& inner) { address_picture(inner, picture); });
}

void cell_panel(Column& column, std::span<const evidence::CellMap> maps) {
  panel(column, card_style(column.ui.colors), [&](Column& inner) {
    if (maps.size() == 2 && inner.width() >= inner.px(500)) {
      return side_by_side(
          inner, inner.width() / 2 - inner.px(10), [&](Column& part) { cell_map(part, maps[0]); },
          [&](Column& part) { cell_map(part, maps[1]); });
    }
    for (const evidence::CellMap& map : maps) {
      if (&map != maps.data()) inner.gap(10);
      cell_map(inner, map);
    }
  });
}

}  // namespace casebook::viewer
