#include <fmt/format.h>

#include <algorithm>

#include "viewer/inspect/page.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using inspect::MemoryCell;
using CellState = inspect::Reading::State;

Color touch_color(const MemoryCell& cell, const Palette& colors) {
  if (cell.is_refused) return colors.fault;
  if (!cell.access) return 0;
  return cell.access == evidence::Access::read ? colors.accent : colors.origin;
}

std::string cell_label(const MemoryCell& cell) {
  if (cell.value.look != inspect::ValueText::Look::absent && cell.state != CellState::outside) {
    return cell.rounded;
  }
  return cell.state == CellState::unrecorded ? "..." : cell.state == CellState::outside ? "" : "?";
}

std::string cell_tip(const MemoryCell& cell) {
  if (cell.state == CellState::outside) return cell.name + " lies outside the allocation";
  return fmt::format("{} = {}{}", cell.name, cell.value.text,
                     cell.written.empty() ? "" : ", and this step makes it " + cell.written);
}

void paint_cell(const Column& column, const Rect& area, const MemoryCell& cell) {
  const Palette& colors = column.ui.colors;
  const Color touch = touch_color(cell, colors);
  if (cell.state == CellState::known) {
    fill(column, area, with_alpha(colors.faint, 0.14F), 3);
  } else if (cell.state == CellState::outside && column.shows(area)) {
    column.draw->AddLine({area.left, area.bottom}, {area.right, area.top},
                         with_alpha(colors.fault, 0.5F));
    outline(column, area, with_alpha(colors.fault, 0.3F), 3);
  } else {
    outline(column, area, colors.border, 3);
  }
  if (touch != 0) {
    fill(column, area, with_alpha(touch, 0.25F), 3);
    outline(column, area, touch, 3, 2);
  } else if (cell.is_touched_by_warp) {
    fill(column, {area.left + 2, area.bottom - column.px(2), area.right - 2, area.bottom},
         colors.muted);
  }
}

void memory_grid(Column& column, const MemoryPanel& panel) {
  const Ui& ui = column.ui;
  std::size_t longest = 1;
  for (const MemoryCell& cell : panel.cells) longest = std::max(longest, cell_label(cell).size());
  const float margin =
      std::ceil(std::max(width_of(ui, Font::label, std::to_string(panel.cells.front().index)),
                         width_of(ui, Font::label, std::to_string(panel.cells.back().index)))) +
      ui.px(12);
  const float needed = width_of(ui, Font::code_small, "0") * float(longest) + ui.px(8);
  std::size_t columns = 16;
  while (columns > 1 && needed * float(columns) > column.width() - margin) columns /= 2;
  const float pitch = std::floor((column.width() - margin) / float(columns));

  Rect row;
  for (std::size_t i = 0; i < panel.cells.size(); ++i) {
    const MemoryCell& cell = panel.cells[i];
    if (i % columns == 0) {
      row = column.take(ui.px(24));
      put_text(column, row.left, row, std::to_string(cell.index), {Font::label, ui.colors.faint});
    }
    const float left = row.left + margin + pitch * float(i % columns);
    const Rect area{left, row.top, left + pitch - ui.px(2), row.bottom - ui.px(2)};
    const Request follow{Action::follow_cell, static_cast<int>(i)};
    paint_cell(column, area, cell);
    // Tab stops at the cells that this step touches; `origin` reaches any other.
    const bool lit =
        cell.access ? control(column, area, follow, cell.name) : under_mouse(column, area);
    if (lit) {
      outline(column, area, ui.colors.text, 3);
      column.ui.tooltip = Tooltip{area, cell_tip(cell)};
      if (!cell.access && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        column.ui.requests.push_back(follow);
    }
    put_centred(column, area, cell_label(cell),
                {Font::code_small, cell.state == CellState::known ? 0 : ui.colors.faint});
  }
}

void memory_legend(Column& column) {
  const Palette& colors = column.ui.colors;
  using evidence::Access;
  const std::array<std::pair<const char*, MemoryCell>, 5> keys{
      {{"read", {.access = Access::read}},
       {"written", {.access = Access::write}},
       {"by other lanes", {.is_touched_by_warp = true}},
       {"never written", {.state = CellState::unwritten}},
       {"outside", {.state = CellState::outside}}}};
  Rect row = column.take(column.px(26));
  for (const auto& [label, cell] : keys) {
    if (row.width() < width_of(column.ui, Font::small, label) + column.px(24)) {
      row = column.take(column.px(26));
    }
    const Rect swatch =
        Rect{row.left, row.top, row.left + column.px(18), row.bottom}.grown(0, -column.px(6));
    paint_cell(column, swatch, cell);
    if (cell.state == CellState::unwritten)
      put_centred(column, swatch, "?", {Font::label, colors.faint});
    row.left =
        put_text(column, swatch.right + column.px(6), row, label, {Font::small, colors.faint}) +
        column.px(14);
  }
}

}  // namespace

void draw_panel(Column& column, const MemoryPanel& panel, const Inspected& page) {
  constexpr std::size_t most_buffers = 40;
  const Palette& colors = column.ui.colors;
  column.gap(10);
  if (panel.buffers.empty()) {
    return paragraph(column, "This block uses no shared or global memory.",
                     {Font::body, colors.muted});
  }
  std::vector<Choice> buffers;
  for (const inspect::Id id : panel.buffers) {
    if (buffers.size() >= most_buffers && id != panel.shown) continue;
    // Choosing the chosen one again goes back to following the step.
    const int wanted = id == page.choices.buffer ? -1 : static_cast<int>(id);
    buffers.push_back(
        {page.playback.buffers[id].name, {Action::show_buffer, wanted}, id == panel.shown});
  }
  chip_rows(column, buffers);

  Rect row = column.take(column.px(34));
  if (panel.elements > std::ssize(panel.cells)) {
    row.right =
        put_buttons_right(column, row,
                          {{icon_button(Icon::left, "Earlier cells", {Action::turn_cells, -1}),
                            icon_button(Icon::right, "Later cells", {Action::turn_cells, 1})}});
  }
  put_fitted(column, row, buffer_caption(page.playback, panel.shown) + ". Click one for its write.",
             {Font::small, colors.muted});
  memory_legend(column);
  column.gap(4);
  if (!panel.cells.empty()) memory_grid(column, panel);
}

}  // namespace casebook::viewer
