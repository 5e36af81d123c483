#include <algorithm>
#include <cmath>
#include <string>

#include "viewer/room/room_screen.hpp"
#include "viewer/widgets/code.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

/// As on the other pages: red for where it showed, and amber for its origin.
Color blame_color(const evidence::BlamedLine& line, bool spoilers, const Palette& colors) {
  if (!spoilers || !line.role || line.role == evidence::LineRole::related) return colors.accent;
  if (line.role == evidence::LineRole::cause) return colors.origin;
  return line.role == evidence::LineRole::symptom ? colors.fault : colors.muted;
}

void blamed_source(Column& column, const evidence::CaseTally& tally, const RoomBoard& board) {
  for (const evidence::ShippedFile& file : tally.files) {
    file_heading(column, column.take(column.px(40)).grown(-column.px(16), 0), file.name, "");
    int number = 0;
    for (const evidence::CodeLine& code : file.lines) {
      const std::string label = std::to_string(++number);
      const auto blamed = std::ranges::find_if(tally.blamed, [&](const evidence::BlamedLine& line) {
        return line.line == number && line.file == file.name;
      });
      if (blamed == tally.blamed.end()) {
        code_row(column, {&code, label});
        continue;
      }
      const Color color = blame_color(*blamed, board.spoilers(), column.ui.colors);
      const Rect row = code_row(column, {&code, label, color});
      if (blamed == tally.blamed.begin() && board.source_scroll.to_selection) {
        bring_into_view(column, row.grown(0, column.px(120)));
      }
    }
  }
  column.gap(16);
}

/// A count, and a bar whose whole length is all who could have been counted.
void count_row(Column& column, int learners, int whole, Color color, const Contents& words) {
  const float top = column.y;
  Column text = column.indented(column.px(44));
  words(text);
  put_text(column, column.left,
           {column.left, top, text.left, top + line_height(column.ui, Font::body)},
           std::to_string(learners), {Font::strong, color});
  text.gap(4);
  const Rect track = text.take(column.px(6));
  const float share = static_cast<float>(learners) / static_cast<float>(std::max(whole, learners));
  fill(column, track, column.ui.colors.border, 3);
  fill(column,
       {track.left, track.top, track.left + std::round(track.width() * share), track.bottom}, color,
       3);
  column.y = text.y;
  column.gap(12);
}

void tally_counts(Column& column, const evidence::CaseTally& tally, bool spoilers) {
  const Palette& colors = column.ui.colors;
  column.gap(18);
  paragraph(column, tally.title, {Font::heading});
  paragraph(column, totals_of(tally), {Font::body, colors.muted});

  section(column, "Lines that were blamed");
  if (tally.blamed.empty()) paragraph(column, "None yet.", {Font::body, colors.muted});
  for (const evidence::BlamedLine& line : tally.blamed) {
    const evidence::CauseClaim claim{line.line, "", line.role,
                                     tally.files.size() > 1 ? line.file : ""};
    count_row(column, line.learners, tally.started, blame_color(line, spoilers, colors),
              [&](Column& text) {
                paragraph(text, spoilers ? answer_to(claim) : "Line " + line_of(claim));
              });
  }
  section(column, "Tempting fixes that were tried");
  if (tally.tried.empty()) paragraph(column, "None yet.", {Font::body, colors.muted});
  for (const evidence::TriedFix& fix : tally.tried) {
    count_row(column, fix.learners, tally.started, colors.accent, [&](Column& text) {
      paragraph(text, fix.title, {Font::body, 0, Markup::prose});
      if (spoilers) paragraph(text, fix.reason, {Font::small, colors.muted, Markup::prose});
    });
  }
  column.gap(12);
}

}  // namespace

void tally_page(const Column& canvas, const Rect& area, const evidence::CaseTally& tally,
                RoomBoard& board) {
  Ui& ui = canvas.ui;
  const float split = std::round(area.width() * board.appearance().split);
  const Rect left{area.left, area.top, split, area.bottom};
  fill(canvas, left, ui.colors.source);
  fill(canvas, {split, area.top, split + 1, area.bottom}, ui.colors.border);
  scrolling_area(ui, "source", left, 0, board.source_scroll,
                 [&](Column& column) { blamed_source(column, tally, board); });
  scrolling_area(ui, "page", {split + 1, area.top, area.right, area.bottom}, ui.px(26),
                 board.page_scroll,
                 [&](Column& column) { tally_counts(column, tally, board.spoilers()); });
}

}  // namespace casebook::viewer
