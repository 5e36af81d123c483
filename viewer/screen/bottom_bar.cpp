#include <fmt/format.h>

#include "viewer/screen/screen.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/verdict.hpp"

namespace casebook::viewer {
namespace {

std::vector<Button> exercise_buttons(const Content& content, const Exercise& exercise) {
  const Button hint{exercise.hints.empty() ? "Hint"
                                           : fmt::format("Hints {}/{}", exercise.hints.size(),
                                                         exercise.hints_available),
                    {Action::hint}};
  std::vector<Button> buttons{{"Name the cause", {Action::point_at_cause}}};
  if (exercise.hints_available != 0) buttons.push_back(hint);
  if (content.started()) {
    buttons.push_back({"Edit", {Action::edit}});
    buttons.push_back({"Check", {Action::check}, Button::Look::primary});
  } else {
    buttons.push_back({"Start this case", {Action::start}, Button::Look::primary});
  }
  return buttons;
}

std::vector<Button> writing_buttons(Page page) {
  using enum evidence::NotesEdit::Kind;
  if (page == Page::inspect) {
    return {{"Pin this moment", write_request(add_step), Button::Look::primary}};
  }
  return {{"Title", write_request(title)},
          page == Page::first_error ? Button{"Headline", write_request(headline)}
                                    : Button{"Explanation", write_request(explanation)},
          {"Write on a line", {Action::point_at_cause}}};
}

/// What is under way, or else the last verdict, against the row's right end.
void activity(const Column& canvas, Rect row, const Content& content) {
  const Palette& colors = canvas.ui.colors;
  std::string text = content.checking.empty() ? content.recordings.progress : content.checking;
  if (!content.loading.empty() && content.document) text = "Reading " + content.loading;
  std::optional<VerdictLook> look;
  if (text.empty() && content.attempt) {
    look = look_of(content.attempt->verdict, colors);
    text = look->headline;
  }
  if (text.empty()) return;
  const float icon_room = canvas.px(22);
  row.left = std::max(row.left + icon_room, row.right - width_of(canvas.ui, Font::small, text));
  if (look) {
    const Rect face = Rect{row.left - icon_room, row.top, row.right, row.bottom}.grown(
        canvas.px(8), -canvas.px(8));
    if (control(canvas, face, {Action::show_page, int(Page::attempt)}))
      fill(canvas, face, colors.hover, 7);
    put_icon(canvas, look->icon, {row.left - canvas.px(14), row.centre().y}, look->color, 14);
  }
  put_fitted(canvas, row, text, {Font::small, look ? look->color : colors.accent});
}

}  // namespace

void bottom_bar(const Column& canvas, const Rect& area, const Screen& screen) {
  const Palette& colors = canvas.ui.colors;
  fill(canvas, area, colors.bar);
  fill(canvas, {area.left, area.top, area.right, area.top + 1}, colors.border);

  Rect row = area.grown(-canvas.px(12), 0);
  const Exercise* exercise = screen.content.exercise();
  if (exercise != nullptr && !screen.appearance.presenting) {
    row.right =
        put_buttons_right(canvas, row, exercise_buttons(screen.content, *exercise)) - canvas.px(20);
  } else if (can_write(screen.content, screen.appearance.presenting) && !screen.navigation.draft) {
    row.right =
        put_buttons_right(canvas, row, writing_buttons(screen.navigation.page)) - canvas.px(20);
  }

  const evidence::Walkthrough* walkthrough = shown_walkthrough(screen.navigation, screen.content);
  const bool is_inspecting = screen.navigation.page == Page::inspect;
  if (walkthrough != nullptr && (is_inspecting || !walkthrough->produced_by.empty())) {
    const Content& content = screen.content;
    const bool has_activity = content.attempt || !content.checking.empty() ||
                              !content.loading.empty() || !content.recordings.progress.empty();
    const float middle = std::round(row.centre().y);
    const float dot = row.left + canvas.px(12);
    fill(canvas, Rect{dot, middle, dot, middle}.grown(canvas.px(4), canvas.px(4)),
         walkthrough->backend == evidence::Backend::gpu && !is_inspecting ? colors.good
                                                                          : colors.accent,
         4);
    const Rect room{dot + canvas.px(12), row.top, row.right - canvas.px(has_activity ? 170 : 0),
                    row.bottom};
    row.left =
        put_fitted(canvas, room,
                   is_inspecting ? "Recorded on the CPU simulator" : walkthrough->produced_by,
                   {Font::small, colors.muted}) +
        canvas.px(12);
  }
  activity(canvas, row, screen.content);
}

}  // namespace casebook::viewer
