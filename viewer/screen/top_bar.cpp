#include "viewer/screen/screen.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {
namespace {

constexpr float tab_padding = 10;
constexpr float tab_badge = 18;
constexpr float least_title_room = 170;

float tab_width(const Ui& ui, Page page, bool named) {
  return ui.px(2 * tab_padding + tab_badge) +
         (named ? ui.px(7) + std::ceil(width_of(ui, Font::small, title_of(page))) : 0);
}

void page_tab(const Column& canvas, const Rect& area, Page page, bool named, const Screen& screen) {
  const Palette& colors = canvas.ui.colors;
  const bool current = page == screen.navigation.page;
  const Rect face = area.grown(0, -canvas.px(9));
  const bool lit = control(canvas, face, {Action::show_page, static_cast<int>(page)},
                           named ? "" : title_of(page));
  if (lit) fill(canvas, face, colors.hover, 7);
  if (lit && !named) canvas.ui.tooltip = Tooltip{face, std::string(title_of(page))};
  if (current)
    fill(canvas, {area.left, area.bottom - canvas.px(2), area.right, area.bottom}, colors.accent);

  const ImVec2 badge{area.left + canvas.px(tab_padding + tab_badge / 2), area.centre().y};
  const Color ink = current ? colors.accent : colors.faint;
  if (is_locked(page, screen.content)) {
    put_icon(canvas, Icon::lock, badge, ink, 13);
  } else {
    put_number(canvas, badge, page == Page::inspect ? "I" : std::to_string(number_of(page)), ink,
               current);
  }
  if (!named) return;
  put_text(canvas, area.left + canvas.px(tab_padding + tab_badge + 7), area, title_of(page),
           {Font::small, current || lit ? colors.text : colors.muted});
}

/// Against the row's right end. In a narrow window only the current tab keeps its name.
float page_tabs(const Column& canvas, const Rect& row, const Screen& screen) {
  if (!screen.content.document) return row.right;
  std::vector<Page> pages(page_count(screen.content) + 1, Page::inspect);
  for (std::size_t page = 0; page + 1 < pages.size(); ++page) pages[page] = Page(page);
  if (screen.content.document->walkthrough.guide.stands_alone) pages.pop_back();
  const auto is_named = [&](Page page, bool all) { return all || page == screen.navigation.page; };
  const auto total_width = [&](bool all) {
    float width = 0;
    for (const Page page : pages) width += tab_width(canvas.ui, page, is_named(page, all));
    return width;
  };
  const bool all = total_width(true) + canvas.px(least_title_room) <= row.width();
  const float left = row.right - total_width(all);
  float x = left;
  for (const Page page : pages) {
    const float width = tab_width(canvas.ui, page, is_named(page, all));
    page_tab(canvas, {x, row.top, x + width, row.bottom}, page, is_named(page, all), screen);
    x += width;
  }
  return left;
}

}  // namespace

void top_bar(const Column& canvas, const Rect& area, const Screen& screen) {
  const Palette& colors = canvas.ui.colors;
  fill(canvas, area, colors.bar);
  fill(canvas, {area.left, area.bottom - 1, area.right, area.bottom}, colors.border);

  Rect row = area.grown(-canvas.px(12), 0);
  std::vector<Button> tools;
  if (!screen.appearance.presenting) {
    row.left = put_buttons(canvas, row.left, row,
                           {{{"Cases", {Action::toggle_cases}, Button::Look::plain, Icon::list}}});
    if (!screen.content.course.lessons.empty()) {
      row.left =
          put_buttons(canvas, row.left + canvas.px(6), row, {{{"Lesson", {Action::show_lesson}}}});
    }
    tools = {icon_button(Icon::theme, "Light or dark", {Action::toggle_theme}),
             icon_button(Icon::present, "Present", {Action::toggle_presenting}),
             icon_button(Icon::help, "Keys", {Action::toggle_help})};
  }
  const Rect tool_row = row;
  row.left += canvas.px(14);
  row.right -= width_of(canvas.ui, tools) + canvas.px(12);
  row.right = page_tabs(canvas, row, screen) - canvas.px(12);
  put_buttons_right(canvas, tool_row, tools);

  const auto& document = screen.content.document;
  const Exercise* exercise = screen.content.exercise();
  const bool solved = exercise != nullptr && exercise->entry.status == Status::solved;
  const std::string label =
      exercise == nullptr ? "" : exercise->entry.short_name + (solved ? " solved" : "");
  const float pill_room = pill_width(canvas.ui, label) + canvas.px(10);
  // A title gives way to the news that it is solved, but not to a mere number.
  Rect title = row;
  if (solved && row.width() > pill_room + canvas.px(60)) title.right -= pill_room;
  const float end = put_fitted(canvas, title, document ? document->walkthrough.title : "Casebook",
                               {Font::strong});
  if (!label.empty() && end + pill_room <= row.right) {
    put_pill(canvas, end + canvas.px(10), row, label, solved ? colors.good : colors.muted);
  }
}

}  // namespace casebook::viewer
