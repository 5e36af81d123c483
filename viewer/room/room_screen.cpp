#include "viewer/room/room_screen.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "viewer/screen/screen.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

std::vector<Choice> room_pages(const RoomBoard& board) {
  std::vector<Choice> pages;
  if (!board.appearance().presenting) {
    pages.push_back({"Learners", {Action::show_page, 0}, board.shows_learners()});
  }
  int number = 0;
  for (const evidence::CaseTally& tally : board.room().cases) {
    pages.push_back({tally.short_name, {Action::show_page, ++number}, &tally == board.tally()});
  }
  return pages;
}

/// As tall as its pages need. Returns its bottom.
float room_bar(const Column& canvas, const Rect& window, const RoomBoard& board) {
  const Palette& colors = canvas.ui.colors;
  std::vector<Button> tools;
  if (board.tally() != nullptr) {
    tools.push_back({board.spoilers() ? "Hide the answer" : "Reveal", {Action::reveal}});
  }
  if (!board.appearance().presenting) {
    tools.push_back(icon_button(Icon::theme, "Light or dark", {Action::toggle_theme}));
    tools.push_back(
        icon_button(Icon::present, "Present, with no names", {Action::toggle_presenting}));
  }
  const Rect row{canvas.px(20), 0, window.right - canvas.px(12), canvas.px(52)};
  Column chips = canvas.within(
      {row.left, canvas.px(10), row.right - width_of(canvas.ui, tools) - canvas.px(12)});
  const std::vector<Choice> pages = room_pages(board);
  const Contents contents = [&](Column& column) { chip_rows(column, pages); };
  const float bottom = std::max(row.bottom, height_of(chips, contents) + canvas.px(20));
  fill(canvas, {0, 0, window.right, bottom}, colors.bar);
  fill(canvas, {0, bottom - 1, window.right, bottom}, colors.border);
  contents(chips);
  put_buttons_right(canvas, row, tools);
  return bottom;
}

void room_layer(const Column& canvas, const Rect& window, RoomBoard& board) {
  if (board.appearance().blank) return fill(canvas, window, IM_COL32_BLACK);
  fill(canvas, window, canvas.ui.colors.page);
  const Rect body{0, room_bar(canvas, window, board), window.right, window.bottom};
  if (board.shows_learners()) return learners_page(canvas, body, board);
  if (const evidence::CaseTally* tally = board.tally())
    return tally_page(canvas, body, *tally, board);
  scrolling_area(canvas.ui, "page", body, canvas.px(26), board.page_scroll, [&](Column& column) {
    column.gap(18);
    for (const std::string& text : board.room().warnings) warning(column, text);
    paragraph(column, "Nobody has begun yet", {Font::heading, canvas.ui.colors.muted});
  });
}

}  // namespace

void draw_room(Ui& ui, RoomBoard& board) {
  layer(ui, "room", ImGuiWindowFlags_None,
        [&](const Column& canvas, const Rect& window) { room_layer(canvas, window, board); });
  draw_tooltip(ui);
}

}  // namespace casebook::viewer
