#include "viewer/screen/screen.hpp"

#include <algorithm>

#include "viewer/inspect/page.hpp"
#include "viewer/pages/page.hpp"
#include "viewer/state/selection.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

constexpr float page_margin = 26;

void load_warning(Column& column, const Content& content) {
  if (!content.load_error.empty()) warning(column, content.load_error);
}

void panes(const Column& canvas, const Rect& area, const Screen& screen,
           const evidence::Walkthrough& walkthrough) {
  Ui& ui = canvas.ui;
  Navigation& navigation = screen.navigation;
  const evidence::Manuscript* editable = nullptr;
  if (const auto& document = screen.content.document;
      document && document->manuscript && !screen.appearance.presenting) {
    editable = &*document->manuscript;
  }
  if (spans_both_panes(screen.page)) {
    scrolling_area(ui, "page", hint_drawer(canvas, area, screen), 0, navigation.page_scroll,
                   [&](Column& column) {
                     load_warning(column, screen.content);
                     draw_page(column, screen.page, navigation, editable);
                   });
    return;
  }

  // With no source to show, the page gets most of the room.
  const float share = walkthrough.sources.empty() ? 0.3F : screen.appearance.split;
  const float split = std::round(area.width() * share);
  const float handle = ui.px(8);
  const Rect right = hint_drawer(canvas, {split, area.top, area.right, area.bottom}, screen);
  const Rect page{split + handle, right.top, right.right, right.bottom};
  scrolling_area(ui, "page", page, ui.px(page_margin) - handle, navigation.page_scroll,
                 [&](Column& column) {
                   column.right = std::min(column.right - handle, column.left + ui.px(1100));
                   column.gap(16);
                   load_warning(column, screen.content);
                   draw_page(column, screen.page, navigation, editable);
                 });
  source_pane(canvas, {area.left, area.top, split, area.bottom}, screen);
  splitter(canvas, {split, area.top, split + handle, area.bottom});
}

void no_document(const Column& canvas, const Rect& area, const Content& content) {
  const Palette& colors = canvas.ui.colors;
  const float half = std::min(canvas.px(300), area.width() / 2 - canvas.px(page_margin));
  const float middle = std::round(area.centre().x);
  Column column =
      canvas.within({middle - half, std::round(area.top + area.height() / 4), middle + half});
  if (!content.loading.empty()) {
    page_title(column, {.name = "Reading", .headline = content.loading});
    return;
  }
  page_title(column, {.name = "Casebook", .headline = "Nothing Is Open"});
  load_warning(column, content);
  paragraph(column, "Choose a case, or drop a pack or a sanitizer log on this window.",
            {Font::body, colors.muted});
}

void main_layer(const Column& canvas, const Rect& window, const Screen& screen) {
  const Rect between_bars{0, canvas.px(52), window.right,
                          window.bottom - canvas.px(screen.appearance.presenting ? 32 : 48)};
  fill(canvas, window, canvas.ui.colors.page);
  // In the order in which Tab should reach them.
  const Rect body = draft_drawer(canvas, between_bars, screen);
  if (screen.navigation.page == Page::inspect && screen.content.document) {
    inspect_page(canvas, body, screen);
  } else if (const auto* walkthrough = shown_walkthrough(screen.navigation, screen.content)) {
    panes(canvas, body, screen, *walkthrough);
  } else {
    no_document(canvas, body, screen.content);
  }
  bottom_bar(canvas, {0, between_bars.bottom, window.right, window.bottom}, screen);
  top_bar(canvas, {0, 0, window.right, body.top}, screen);
}

void overlay_layer(const Column& canvas, const Rect& window, const Screen& screen) {
  Ui& ui = canvas.ui;
  const Overlay overlay = screen.navigation.overlay;
  const LessonEntry* const lesson = screen.content.course.lesson(screen.navigation.lesson);
  const std::string title = overlay == Overlay::cases ? "Cases"
                            : overlay == Overlay::help
                                ? "Keys"
                                : "Lesson: " + (lesson != nullptr ? lesson->title : "");
  const Contents contents = [&](Column& column) {
    if (overlay == Overlay::cases) case_list(column, screen);
    if (overlay == Overlay::help) key_list(column);
    if (overlay == Overlay::lesson) lesson_sheet(column, screen);
    column.gap(12);
  };
  const float margin = ui.px(page_margin);
  const float heading_height = ui.px(60);
  const float foot = ui.px(8);  // keeps the contents out of the round corners
  const float side = std::max(margin, std::round((window.width() - ui.px(900)) / 2));
  const float wanted =
      heading_height + foot + height_of(canvas.within(window.grown(-side - margin, 0)), contents);
  const Rect sheet =
      window.grown(-side, -std::max(margin, std::floor((window.height() - wanted) / 2)));

  fill(canvas, window, IM_COL32(4, 7, 12, 150));
  fill(canvas, sheet, ui.colors.page, 12);
  outline(canvas, sheet, ui.colors.border, 12);
  const Rect heading{sheet.left + margin, sheet.top, sheet.right - ui.px(16),
                     sheet.top + heading_height};
  put_text(canvas, heading.left, heading, title, {Font::heading});
  put_buttons_right(canvas, heading, {{icon_button(Icon::cross, "Close", {Action::dismiss})}});
  fill(canvas, {sheet.left, heading.bottom - 1, sheet.right, heading.bottom}, ui.colors.border);
  scrolling_area(ui, "sheet", {sheet.left, heading.bottom, sheet.right, sheet.bottom - foot},
                 margin, screen.navigation.overlay_scroll, contents);

  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && under_mouse(canvas, window) &&
      !under_mouse(canvas, sheet)) {
    ui.requests.push_back({Action::dismiss});
  }
}

void draw_toast(Ui& ui, std::string_view text) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float width = std::min({width_of(ui, Font::small, text) + ui.px(40), ui.px(720), window.x});
  const float left = std::round((window.x - width) / 2);
  Column column{ui, ImGui::GetForegroundDrawList(), left, left + std::ceil(width)};
  const Contents toast = [&](Column& outer) {
    panel(outer, {ui.colors.text, 0, 18, 10}, [&](Column& inner) {
      paragraph(inner, text, {Font::small, ui.colors.page});
    });
  };
  column.y = window.y - ui.px(64) - height_of(column, toast);
  toast(column);
}

}  // namespace

void layer(Ui& ui, const char* name, ImGuiWindowFlags flags,
           const std::function<void(const Column&, const Rect&)>& contents) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::GetStyle().WindowPadding = {0, 0};
  ImGui::GetStyle().WindowBorderSize = 0;
  ImGui::GetStyle().ItemSpacing = {0, 0};
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoScrollWithMouse);
  contents(Column{ui, ImGui::GetWindowDrawList(), 0, size.x}, Rect{0, 0, size.x, size.y});
  ImGui::End();
}

void splitter(const Column& canvas, const Rect& handle) {
  Ui& ui = canvas.ui;
  ImGui::SetCursorScreenPos(handle.min());
  ImGui::InvisibleButton("split", {handle.width(), std::max(1.0F, handle.height())});
  if (ui.transcriber != nullptr) ui.transcriber->add_control(*canvas.draw, handle, "Split", false);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    const auto per_mille = static_cast<int>(1000 * ImGui::GetMousePos().x / canvas.width());
    ui.requests.push_back({Action::set_split, per_mille});
  }
  fill(canvas, {handle.left, handle.top, handle.left + (lit ? ui.px(3) : 1), handle.bottom},
       lit ? ui.colors.accent : ui.colors.border);
}

void draw_screen(Ui& ui, const Screen& screen) {
  layer(ui, "main", ImGuiWindowFlags_NoBringToFrontOnFocus,
        [&](const Column& canvas, const Rect& window) {
          screen.appearance.blank ? fill(canvas, window, IM_COL32_BLACK)
                                  : main_layer(canvas, window, screen);
        });
  if (screen.navigation.overlay != Overlay::none) {
    ui.tooltip.reset();
    layer(ui, "overlay", ImGuiWindowFlags_None,
          [&](const Column& canvas, const Rect& window) { overlay_layer(canvas, window, screen); });
  }
  if (!screen.toast.empty()) draw_toast(ui, screen.toast);
  draw_tooltip(ui);
}

}  // namespace casebook::viewer
