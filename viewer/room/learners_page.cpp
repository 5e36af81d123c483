#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "viewer/room/room_screen.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

struct TableColumn {
  std::string_view title;
  float width = 0;           ///< 0: the rest
  bool is_optional = false;  ///< in a narrow window, it makes way for the reason
};

constexpr std::array<TableColumn, 9> learner_columns{{{"Learner", 150},
                                                      {"State", 128},
                                                      {"Case", 72},
                                                      {"Minutes", 68},
                                                      {"Checks", 64},
                                                      {"Hints", 52},
                                                      {"Solved", 62, true},
                                                      {"Blamed", 150, true},
                                                      {"Last reason"}}};
constexpr std::size_t state_column = 1;

bool has_room_for(const Column& column, std::size_t index) {
  return !learner_columns.at(index).is_optional || column.width() >= column.px(1100);
}

Rect table_cell(const Column& column, const Rect& row, std::size_t index) {
  float left = row.left + column.px(10);
  for (std::size_t before = 0; before < index; ++before) {
    if (has_room_for(column, before)) left += column.px(learner_columns.at(before).width);
  }
  const float width = column.px(learner_columns.at(index).width);
  return {left, row.top, std::max(left, (width > 0 ? left + width : row.right) - column.px(8)),
          row.bottom};
}

Color standing_color(evidence::Standing standing, const Palette& colors) {
  using enum evidence::Standing;
  if (standing == stuck) return colors.fault;
  if (standing == solved) return colors.good;
  if (standing == working) return colors.accent;
  return standing < working ? colors.origin : colors.muted;
}

std::string blame_of(const evidence::RoomLearner& learner) {
  if (!learner.claim) return "";
  const evidence::CauseClaim& claim = *learner.claim;
  return claim.role ? fmt::format("{}, {}", line_of(claim), name_of(*claim.role)) : line_of(claim);
}

void learner_row(Column& column, const evidence::RoomLearner& learner) {
  const Palette& colors = column.ui.colors;
  const Rect row = column.take(column.px(30));
  if (!column.shows(row)) return;
  const Color color = standing_color(learner.standing, colors);
  if (learner.standing == evidence::Standing::stuck) fill(column, row, with_alpha(color, 0.08F));
  fill(column, {row.left, row.bottom - 1, row.right, row.bottom}, colors.border);
  const std::array<std::string, learner_columns.size()> texts{learner.name,
                                                              "",
                                                              learner.short_case_name,
                                                              std::to_string(learner.minutes),
                                                              std::to_string(learner.attempts),
                                                              std::to_string(learner.hints),
                                                              std::to_string(learner.solved.size()),
                                                              blame_of(learner),
                                                              last_reason(learner)};
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const Rect cell = table_cell(column, row, index);
    if (index == state_column) {
      put_pill(column, cell.left, cell, label_of(learner.standing), color);
    } else if (has_room_for(column, index) && !texts.at(index).empty() && cell.width() > 0) {
      put_fitted(column, cell, texts.at(index), {Font::small});
    }
  }
}

}  // namespace

void learners_page(const Column& canvas, const Rect& area, RoomBoard& board) {
  const evidence::Room& room = board.room();
  const Palette& colors = canvas.ui.colors;
  scrolling_area(canvas.ui, "page", area, canvas.px(20), board.page_scroll, [&](Column& column) {
    column.gap(16);
    paragraph(column, totals_of(room), {Font::strong});
    column.gap(10);
    for (const std::string& text : room.warnings) warning(column, text);
    for (const evidence::UnreadableEntry& entry : room.unreadable) {
      paragraph(column, fmt::format("{} is unreadable: {}", entry.name, entry.reason),
                {Font::small, colors.origin});
    }
    if (room.learners.empty()) {
      return paragraph(column,
                       "Each learner types `casebook join DIR --name NAME`, with this folder.",
                       {Font::body, colors.muted, Markup::prose});
    }
    const Rect heading = column.take(column.px(30));
    for (std::size_t index = 0; index < learner_columns.size(); ++index) {
      if (!has_room_for(column, index)) continue;
      put_text(column, table_cell(column, heading, index).left, heading,
               learner_columns.at(index).title, {Font::small, colors.muted});
    }
    fill(column, {heading.left, heading.bottom - 1, heading.right, heading.bottom}, colors.border);
    for (const evidence::RoomLearner& learner : room.learners) learner_row(column, learner);
    column.gap(16);
  });
}

}  // namespace casebook::viewer
