#include <fmt/format.h>

#include <algorithm>

#include "viewer/inspect/page.hpp"
#include "viewer/state/keys.hpp"
#include "viewer/widgets/choices.hpp"

namespace casebook::viewer {
namespace {

struct Move {
  std::string_view label;
  std::string_view command;
  Request request;
};

/// Side by side in one frame. The tooltip has the key, and the word for it in cuda-gdb.
float put_moves(const Column& canvas, float x, const Rect& row, std::span<const Move> moves) {
  const Palette& colors = canvas.ui.colors;
  const auto width_for = [&](const Move& move) {
    return std::ceil(width_of(canvas.ui, Font::small, move.label)) + canvas.px(20);
  };
  Rect frame{x, row.top + canvas.px(8), x, row.bottom - canvas.px(8)};
  for (const Move& move : moves) frame.right += width_for(move);
  fill(canvas, frame, colors.card, 7);
  for (const Move& move : moves) {
    const Rect area{x, frame.top, x + width_for(move), frame.bottom};
    if (control(canvas, area, move.request)) {
      fill(canvas, area, colors.hover, 7);
      canvas.ui.tooltip =
          Tooltip{area, fmt::format("{} ({})", move.command, key_for(move.request))};
    }
    if (x > frame.left) fill(canvas, {x, area.top, x + 1, area.bottom}, colors.border);
    put_centred(canvas, area, move.label, {Font::small});
    x = area.right;
  }
  outline(canvas, frame, colors.border, 7);
  return x;
}

/// The thread's whole run. Bars stand higher the deeper a call is.
void scrubber(const Column& canvas, const Rect& area, const Inspected& page) {
  const Palette& colors = canvas.ui.colors;
  const std::size_t steps = page.debugger.path().size();
  const std::size_t step = page.debugger.step();
  const auto held = dragged_position(canvas, area, steps, "Steps", begin_command("record goto "));
  if (held && *held != step)
    canvas.ui.requests.push_back(debug(fmt::format("record goto {}", *held + 1)));

  const auto x_of = [&](double position, std::size_t count) {
    return std::round(area.left + area.width() * static_cast<float>(position / double(count)));
  };
  const float here = x_of(double(step) + 0.5, steps);
  const std::vector<std::uint8_t>& depths = page.view.depths;
  const float seam = area.width() >= canvas.px(5) * static_cast<float>(depths.size()) ? 1 : 0;
  for (std::size_t i = 0; i < depths.size(); ++i) {
    const Rect bar{x_of(double(i), depths.size()),
                   area.bottom - canvas.px(8 + 5 * static_cast<float>(depths[i])),
                   x_of(double(i + 1), depths.size()) - seam, area.bottom - canvas.px(2)};
    fill(canvas, bar,
         bar.left < here ? with_alpha(colors.accent, 0.45F) : with_alpha(colors.faint, 0.3F));
  }
  const auto dot = [&](std::size_t at, Color color) {
    const float x = x_of(double(at) + 0.5, steps);
    fill(canvas,
         Rect{x, area.top + canvas.px(4), x, area.top + canvas.px(4)}.grown(canvas.px(4),
                                                                            canvas.px(4)),
         color, 4);
  };
  fill(canvas, {here - canvas.px(1), area.top, here + canvas.px(2), area.bottom}, colors.accent, 1);
  if (page.view.parting_step) dot(*page.view.parting_step, colors.origin);
  float last_dot = -canvas.px(8);
  for (const auto& [at, title] : page.debugger.faults()) {
    if (x_of(double(at), steps) < last_dot + canvas.px(6)) continue;
    last_dot = x_of(double(at), steps);
    dot(at, colors.fault);
  }
}

}  // namespace

void step_bar(const Column& canvas, const Rect& area, const Inspected& page) {
  const Palette& colors = canvas.ui.colors;
  fill(canvas, area, colors.page);
  fill(canvas, {area.left, area.bottom - 1, area.right, area.bottom}, colors.border);
  Rect row = area.grown(-canvas.px(12), 0);
  row.left = put_moves(canvas, row.left, row,
                       {{{"← Out", "reverse-finish", {Action::step_out, -1}},
                         {"← Into", "reverse-step", {Action::backward}},
                         {"← Over", "reverse-next", {Action::previous_item}}}});
  row.left = put_moves(canvas, row.left + canvas.px(8), row,
                       {{{"Over →", "next", {Action::next_item}},
                         {"Into →", "step", {Action::forward}},
                         {"Out →", "finish", {Action::step_out, 1}}}});

  const std::size_t steps = page.debugger.path().size();
  const std::string count = fmt::format("Step {} of {}", page.debugger.step() + 1, steps);
  const std::string widest =
      fmt::format("Step {0} of {0}", std::string(std::to_string(steps).size(), '0'));
  row.right -= std::ceil(width_of(canvas.ui, Font::small, widest)) + canvas.px(6);
  if (row.width() < canvas.px(16)) return;
  put_text(canvas, row.right, row, count, {Font::small, colors.muted});
  if (row.width() > canvas.px(80))
    scrubber(canvas, row.grown(-canvas.px(18), -canvas.px(10)), page);
}

}  // namespace casebook::viewer
