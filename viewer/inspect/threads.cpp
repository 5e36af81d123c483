#include <fmt/format.h>

#include <algorithm>

#include "evidence/names.hpp"
#include "support/text.hpp"
#include "viewer/inspect/page.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

ThreadMap map_of(const inspect::Spread& spread, const Inspected& page) {
  ThreadMap map{page.playback, spread, page.debugger.path().thread(), {}, "cuda thread "};
  const inspect::Path* peer = page.debugger.peer();
  if (peer != nullptr && &peer->playback() == &page.playback) map.peer = peer->thread();
  return map;
}

void heat_legend(const Column& column, Rect row, const inspect::Spread& spread) {
  constexpr int shades = 8;
  const Palette& colors = column.ui.colors;
  if (spread.least.empty()) return;
  if (spread.least == spread.most) {
    put_fitted(column, row, "All have " + spread.least, {Font::small, colors.muted});
    return;
  }
  const float shade = column.px(9);
  const float half = std::floor((row.width() - shades * shade - column.px(16)) / 2);
  row.left = put_fitted(column, {row.left, row.top, row.left + half, row.bottom}, spread.least,
                        {Font::code_small, colors.muted}) +
             column.px(8);
  for (int i = 0; i < shades; ++i, row.left += shade) {
    fill(column, Rect{row.left, row.top, row.left + shade, row.bottom}.grown(0, -column.px(11)),
         heat_color(colors, float(i) / (shades - 1)));
  }
  row.left += column.px(8);
  put_fitted(column, row, spread.most, {Font::code_small, colors.muted});
}

void thread_table(Column& column, const ThreadMap& map) {
  const Palette& colors = column.ui.colors;
  const auto& threads = map.spread.threads;
  std::size_t longest = 1;
  for (const auto& cell : threads) longest = std::max(longest, cell.rounded.size());
  const float margin = column.px(44);
  const float needed = width_of(column.ui, Font::code_small, "0") * float(longest) + column.px(14);
  std::uint32_t columns = 16;
  while (columns > 1 && needed * float(columns) > column.width() - margin) columns /= 2;
  const float pitch = std::floor((column.width() - margin) / float(columns));

  for (std::uint32_t first = 0; first < threads.size(); first += columns) {
    if (first > 0 && first % inspect::lanes_in_a_warp == 0) column.gap(8);
    const Rect row = column.take(column.px(24));
    if (!column.shows(row)) continue;
    put_text(column, row.left, row, std::to_string(first), {Font::label, colors.faint});
    for (std::uint32_t i = 0; i < columns && first + i < threads.size(); ++i) {
      const inspect::Thread thread{first + i};
      const inspect::Spread::Cell& cell = threads[thread.number];
      const float left = row.left + margin + pitch * float(i);
      const Rect area{left, row.top, left + pitch - column.px(2), row.bottom - column.px(2)};
      if (cell.is_active) {
        fill(column, area, with_alpha(colors.accent, 0.07F + 0.3F * cell.heat.value_or(0)), 3);
      } else {
        outline(column, area, colors.border, 3);
      }
      if (map.playback.is_faulty(thread)) {
        fill(column, {area.left, area.top, area.left + column.px(3), area.bottom}, colors.fault);
      }
      if (thread == map.focus) outline(column, area, colors.text, 3, 2);
      put_fitted(
          column, area.grown(-column.px(6), 0), cell.rounded,
          {Font::code_small, cell.is_active ? ink_of(cell.value.look, colors) : colors.faint});
      if (!under_mouse(column, area)) continue;
      column.ui.tooltip = Tooltip{area, thread_tip(map, thread)};
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        column.ui.requests.push_back(
            debug(map.command + evidence::format_index(map.playback.index_of(thread))));
      }
    }
  }
  column.gap(6);
  paragraph(column, "Rows are numbered by thread. An inactive thread's cell is hollow.",
            {Font::small, colors.faint});
}

void launch_rows(Column& column, const inspect::Recording& recording) {
  constexpr std::size_t most_shown = 7;
  const Palette& colors = column.ui.colors;
  const std::size_t count = recording.launches.size();
  const std::size_t end = std::min(count, std::max<std::size_t>(recording.launch + 4, most_shown));
  for (std::size_t id = end - std::min(end, most_shown); id < end; ++id) {
    const evidence::recording::Launch& launch = recording.launches[id];
    Rect row =
        pressable_row(column, debug(fmt::format("cuda grid {}", id + 1)), id == recording.launch);
    const std::string shape = fmt::format("<<<{}, {}>>>", evidence::format_index(launch.shape.grid),
                                          evidence::format_index(launch.shape.block));
    row.left =
        put_text(column, row.left, row, std::to_string(id + 1), {Font::small, colors.faint}) +
        column.px(12);
    row.right -= std::ceil(width_of(column.ui, Font::code_small, shape));
    put_text(column, row.right, row, shape, {Font::code_small, colors.muted});
    row.right -= column.px(10);
    put_fitted(column, row, printable_line(launch.kernel), {Font::code_small});
  }
  if (count <= most_shown) return;
  put_fitted(column, pressable_row(column, begin_command("cuda grid ")),
             fmt::format("Another of the {} launches...", count), {Font::small, colors.accent});
}

}  // namespace

void draw_panel(Column& column, const ThreadsPanel& panel, const Inspected& page) {
  std::vector<Choice> variables;
  variables.reserve(panel.choices.size() + 1);
  for (const std::string& name : panel.choices) {
    variables.push_back(
        {printable_line(name), {Action::show_across, 0, name}, name == panel.expression});
  }
  variables.push_back({"Expression...", begin_command("across ")});
  column.gap(10);
  chip_rows(column, variables);

  const bool as_table = page.choices.as_table;
  const std::array forms{Choice{"Heat map", {Action::show_table, 0}, !as_table},
                         Choice{"Table", {Action::show_table, 1}, as_table},
                         Choice{"Hex", {Action::toggle_hex}, page.choices.in_hex}};
  column.gap(6);
  Rect row = column.take(column.px(34));
  row.right -= width_of(column.ui, forms);
  put_chips(column, row.right, row, forms);
  row.right -= column.px(12);
  row.left =
      put_fitted(column, row, printable_line(panel.expression), {Font::value}) + column.px(14);
  heat_legend(column, row, panel.spread);
  column.gap(6);
  const ThreadMap map = map_of(panel.spread, page);
  as_table ? thread_table(column, map) : thread_map(column, map);
}

void draw_panel(Column& column, const LaunchPanel& panel, const Inspected& page) {
  section(column, "Launch");
  list_panel(column, [&](Column& rows) { launch_rows(rows, page.playback.recording); });
  if (evidence::volume(page.playback.launch().shape.grid) > 1) {
    section(column, "Block");
    block_map(column, page, "cuda block ");
  }
  section(column, "Thread");
  thread_map(column, map_of(panel.spread, page));
}

}  // namespace casebook::viewer
