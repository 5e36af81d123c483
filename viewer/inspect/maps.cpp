#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "evidence/names.hpp"
#include "support/text.hpp"
#include "viewer/inspect/page.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

using evidence::format_index;

struct CellGrid {
  std::string_view name;
  std::size_t count = 0;
  std::size_t columns = 0;
  Request by_keyboard;  ///< a thousand cells are no stops for Tab, so the whole grid is one
  std::function<std::string(std::size_t row)> label;
  std::function<void(std::size_t, const Rect&)> paint;
  std::function<std::string(std::size_t)> tip;
  std::function<Request(std::size_t)> on_click;
};

void cell_grid(Column& column, const CellGrid& grid) {
  const std::size_t rows = (grid.count + grid.columns - 1) / grid.columns;
  const float margin =
      std::ceil(width_of(column.ui, Font::label, grid.label(rows - 1))) + column.px(12);
  const float pitch =
      std::clamp(std::floor((column.width() - margin) / float(grid.columns)), 2.0F, column.px(26));
  const float row_pitch = column.px(rows > 16 ? 13 : 20);
  Rect area = column.take(row_pitch * float(rows));
  area.left += margin;
  area.right = area.left + pitch * float(grid.columns);
  const bool is_pressed = pressable(column, area, grid.name).is_pressed;
  if (is_pressed && column.ui.focus.activated) column.ui.requests.push_back(grid.by_keyboard);
  if (!column.shows(area)) return;

  const float seam = pitch >= column.px(8) ? column.px(2) : 1;
  for (std::size_t i = 0; i < grid.count; ++i) {
    const std::size_t row = i / grid.columns;
    const float left = area.left + pitch * float(i % grid.columns);
    const float top = area.top + row_pitch * float(row);
    const Rect cell{left, top, left + pitch - seam, top + row_pitch - seam};
    if (!column.shows(cell)) continue;
    if (i % grid.columns == 0 && (rows <= 16 || row % 2 == 0)) {
      put_text(column, column.left, cell, grid.label(row), {Font::label, column.ui.colors.faint});
    }
    grid.paint(i, cell);
    if (!under_mouse(column, {cell.left, cell.top, cell.right + seam, cell.bottom + seam}))
      continue;
    column.ui.tooltip = Tooltip{cell, grid.tip(i)};
    if (is_pressed && !column.ui.focus.activated) column.ui.requests.push_back(grid.on_click(i));
  }
}

void put_dot(const Column& column, const Rect& cell, Color color) {
  const ImVec2 at = cell.centre();
  const Rect dot = Rect{at.x, at.y, at.x, at.y}.grown(column.px(3), column.px(3));
  fill(column, dot.grown(1, 1), column.ui.colors.source, 4);
  fill(column, dot, color, 3);
}

void put_ring(const Column& column, const Rect& cell, Color color) {
  outline(column, cell.grown(1, 1), color, 3, 2);
}

void paint_thread(const Column& column, const Rect& area, const ThreadMap& map,
                  inspect::Thread thread) {
  const Palette& colors = column.ui.colors;
  const inspect::Spread::Cell& cell = map.spread.threads[thread.number];
  const Color plain = with_alpha(colors.faint, 0.4F);
  if (cell.is_active) {
    fill(column, area, cell.heat ? heat_color(colors, *cell.heat) : plain, 2);
  } else if (column.shows(area)) {
    if (cell.heat) fill(column, area, with_alpha(colors.accent, 0.05F + 0.3F * *cell.heat), 2);
    outline(column, area, with_alpha(colors.faint, 0.35F), 2);
    column.draw->AddLine({area.left, area.bottom - 1}, {area.right - 1, area.top}, plain);
  }
  if (map.playback.is_faulty(thread)) put_dot(column, area, colors.fault);
  if (thread == map.peer) put_ring(column, area, colors.origin);
  if (thread == map.focus) put_ring(column, area, colors.text);
}

}  // namespace

Color heat_color(const Palette& colors, float heat) {
  return with_alpha(colors.accent, 0.16F + 0.8F * heat);
}

std::string thread_tip(const ThreadMap& map, inspect::Thread thread) {
  const inspect::Spread::Cell& cell = map.spread.threads[thread.number];
  return fmt::format("Thread {}, lane {} of warp {}{}{}{}",
                     format_index(map.playback.index_of(thread)), thread.lane(), thread.warp(),
                     cell.is_active ? "" : ", inactive",
                     map.playback.is_faulty(thread) ? ", has a fault" : "",
                     cell.value.text.empty() ? "" : ": " + cell.value.text);
}

void thread_map(Column& column, const ThreadMap& map) {
  const auto thread_of = [](std::size_t number) { return inspect::Thread{std::uint32_t(number)}; };
  panel(column, card_style(column.ui.colors), [&](Column& inner) {
    cell_grid(
        inner,
        {"Threads of the block", map.spread.threads.size(), inspect::lanes_in_a_warp,
         begin_command(map.command), [](std::size_t row) { return fmt::format("warp {}", row); },
         [&](std::size_t i, const Rect& cell) { paint_thread(inner, cell, map, thread_of(i)); },
         [&](std::size_t i) { return thread_tip(map, thread_of(i)); },
         [&](std::size_t i) {
           return debug(map.command + format_index(map.playback.index_of(thread_of(i))));
         }});
    inner.gap(6);
    const bool has_inactive = map.spread.active < map.spread.threads.size();
    paragraph(inner,
              fmt::format("{} of {} take this step{}.{}", map.spread.active,
                          counted(map.spread.threads.size(), "thread"),
                          has_inactive ? "; the inactive are struck through" : "",
                          map.playback.recording.faults.empty() ? "" : " A dot marks a fault."),
              {Font::small, inner.ui.colors.faint});
  });
}

void block_map(Column& column, const Inspected& page, const std::string& command) {
  constexpr std::uint64_t most_cells = 256;
  constexpr std::uint64_t widest = 64;
  const Palette& colors = column.ui.colors;
  const evidence::Index3& grid = page.playback.launch().shape.grid;
  const std::uint64_t blocks = evidence::volume(grid);
  const bool keeps_shape = grid[1] > 1 && grid[0] <= widest && blocks / grid[0] <= 32;
  BlockRange range{0, blocks};
  if (const auto& zoom = page.choices.blocks; zoom && zoom->first + zoom->count <= blocks)
    range = *zoom;
  std::uint64_t span = 1;
  while (!keeps_shape && (range.count - 1) / span >= most_cells) span *= 2;
  const std::size_t columns = keeps_shape ? grid[0] : 32;

  const auto first_of = [&](std::size_t cell) { return range.first + cell * span; };
  const auto count_of = [&](std::size_t cell) { return std::min(span, range.count - cell * span); };
  const auto name_of = [&](std::uint64_t number) {
    return format_index(evidence::index_in(grid, number));
  };
  const auto holds = [&](std::size_t cell, const inspect::Playback& playback) {
    return evidence::number_in(grid, playback.recording.block) - first_of(cell) < count_of(cell);
  };
  panel(column, card_style(colors), [&](Column& inner) {
    cell_grid(inner,
              {"Blocks of the grid", (range.count - 1) / span + 1, columns, begin_command(command),
               [&](std::size_t row) {
                 const std::uint64_t first = first_of(row * columns);
                 return blocks == grid[0] ? std::to_string(first) : name_of(first);
               },
               [&](std::size_t i, const Rect& cell) {
                 fill(inner, cell, with_alpha(colors.faint, 0.3F), 2);
                 const inspect::Path* peer = page.debugger.peer();
                 if (peer != nullptr && holds(i, peer->playback()))
                   put_ring(inner, cell, colors.origin);
                 if (!holds(i, page.playback)) return;
                 if (!page.playback.recording.faults.empty()) put_dot(inner, cell, colors.fault);
                 put_ring(inner, cell, colors.text);
               },
               [&](std::size_t i) {
                 if (count_of(i) == 1) return "Block " + name_of(first_of(i));
                 return fmt::format("Blocks {} to {}", name_of(first_of(i)),
                                    name_of(first_of(i) + count_of(i) - 1));
               },
               [&](std::size_t i) -> Request {
                 if (count_of(i) == 1) return debug(command + name_of(first_of(i)));
                 return {.action = Action::zoom_grid, .blocks = {first_of(i), count_of(i)}};
               }});
    inner.gap(6);
    paragraph(inner,
              span > 1 ? fmt::format("Each cell is {} blocks; a click opens it.", span)
                       : "A click records that block.",
              {Font::small, colors.faint});
    if (range.count == blocks) return;
    inner.gap(8);
    button_row(inner, {{{"The whole grid", {Action::zoom_grid}}}});
  });
}

}  // namespace casebook::viewer
