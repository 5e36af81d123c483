#include "viewer/inspect/page.hpp"

#include <fmt/format.h>

#include "evidence/inspect/notices.hpp"
#include "evidence/names.hpp"
#include "evidence/timeline/timelines.hpp"
#include "support/text.hpp"
#include "viewer/pages/page.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/timeline.hpp"

namespace casebook::viewer {
namespace {

constexpr float panel_margin = 18;

void draw_panel(Column& column, const TimelinesPanel& panel, const Inspected& page) {
  if (!panel.warps) {
    section(column, "Warps and barriers");
    paragraph(column, "This block meets no barrier.", {Font::small, column.ui.colors.muted});
  }
  for (const auto* picture : {&panel.warps, &panel.streams}) {
    if (!*picture) continue;
    section(column, (*picture)->title);
    const auto target = timeline_picker(column, **picture);
    if (target && target->spot) {
      column.ui.requests.push_back({.action = Action::go_to_spot, .spot = *target->spot});
    } else if (target && target->launch && *target->launch != page.playback.recording.launch) {
      column.ui.requests.push_back(debug(fmt::format("cuda grid {}", *target->launch + 1)));
    }
  }
}

void draw_panel(Column& column, const ConsolePanel&, const Inspected& page) {
  const Palette& colors = column.ui.colors;
  Inspector& inspector = page.screen.inspector;
  column.gap(14);
  if (inspector.console().empty()) {
    paragraph(column,
              "Press `:` and type as you would in cuda-gdb: `print row[i]`, `break 23 if i > 3`, "
              "`cuda block 2`. `help` lists the commands.",
              {Font::body, colors.muted, Markup::prose});
  }
  for (const std::string& line : inspector.console()) {
    const bool is_command = line.starts_with("(casebook)");
    if (is_command) column.gap(6);
    paragraph(column, line.empty() ? " " : line,
              {Font::code_small, is_command ? colors.accent : 0, Markup::numbers});
  }
  if (inspector.panel_scroll.to_selection) bring_into_view(column, column.take(1));
}

void consent_offer(Column& column) {
  paragraph(
      column,
      "To record this, Casebook builds the code and runs it on this machine, with your rights.",
      {Font::body, column.ui.colors.muted});
  column.gap(10);
  button_row(column, {{{"Build and record", {Action::consent_to_run}, Button::Look::primary}}});
  column.gap(10);
}

void focus_heading(Column& column, const Inspected& page) {
  const Palette& colors = column.ui.colors;
  const inspect::Recording& recording = page.playback.recording;
  Rect row = column.take(column.px(44));
  row.right =
      put_buttons_right(column, row,
                        {{icon_button(Icon::left, "Previous thread", {Action::step_thread, -1}),
                          icon_button(Icon::right, "Next thread", {Action::step_thread, 1})}});
  const std::string thread =
      evidence::format_index(page.playback.index_of(page.debugger.path().thread()));
  row.left = put_fitted(column, row, "Thread " + thread, {Font::strong}) + column.px(8);
  put_fitted(column, row,
             fmt::format("of block {} in {}", evidence::format_index(recording.block),
                         printable_line(page.playback.launch().kernel)),
             {Font::small, colors.muted});
}

/// One line, whatever it says, so that the panels below stand still.
void state_line(Column& column, const Inspected& page) {
  const Palette& colors = column.ui.colors;
  const inspect::Recording& recording = page.playback.recording;
  const auto& faults = page.debugger.faults();
  const Rect area = column.take(column.px(34));
  Rect row = area.grown(-column.px(12), 0);
  const bool faults_here = !page.view.fault.empty();
  const PanelStyle style = faults_here ? tinted_style(colors.fault) : card_style(colors);
  fill(column, area, style.fill, 8);
  outline(column, area, style.border, 8);
  if (faults_here) {
    put_icon(column, Icon::warning, {row.left + column.px(7), row.centre().y}, colors.fault, 15);
    row.left += column.px(24);
    put_fitted(column, row, "About to fault: " + page.view.fault, {Font::small});
    return;
  }

  std::string text = page.view.ending;
  std::optional<Request> to_fault;
  if (!faults.empty()) {
    const std::size_t step = faults.front().first;
    if (text.empty()) {
      text = fmt::format("This thread faults at line {}, in step {}.",
                         page.debugger.path().line(step).number, step + 1);
    }
    to_fault = debug(fmt::format("record goto {}", step + 1));
  } else if (!recording.faults.empty()) {
    if (text.empty()) text = "This thread has no fault.";
    to_fault = {.action = Action::go_to_spot, .spot = recording.faults.front().spot};
  } else if (text.empty()) {
    text = "No check finds a fault in this block.";
  }
  if (to_fault) {
    row.right = put_buttons_right(column, area.grown(-1, 0),
                                  {{{"Go to the fault", *to_fault, Button::Look::quiet}}});
  }
  put_fitted(column, row, text, {Font::small, colors.muted});
}

void notices(Column& column, const Inspected& page) {
  const Recordings& recordings = page.screen.content.recordings;
  const inspect::Recording& recording = page.playback.recording;
  const float top = column.y;
  column.gap(12);
  if (recordings.awaiting_consent) consent_offer(column);
  if (!recordings.error.empty()) warning(column, recordings.error);
  const bool is_first_panel = page.choices.panel == Panel::values;
  if (is_first_panel || recording.window.count > 1) {
    for (const std::string& notice : inspect::notices_of(recording)) warning(column, notice);
  }
  std::vector<Button> windows;
  if (recording.window.index > 0) {
    windows.push_back({"Earlier window", debug(fmt::format("window {}", recording.window.index))});
  }
  if (recording.window.index + 1 < recording.window.count) {
    windows.push_back(
        {"Later window", debug(fmt::format("window {}", recording.window.index + 2))});
  }
  if (!windows.empty()) button_row(column, windows);
  if (column.y == top + column.px(12)) column.y = top;
}

void panels(const Column& canvas, const Rect& area, const Inspected& page) {
  Ui& ui = canvas.ui;
  Column head = canvas.within({area.left + ui.px(10), area.top, area.right - ui.px(panel_margin)});
  focus_heading(head, page);
  state_line(head, page);
  std::vector<Choice> tabs;
  tabs.reserve(panel_names.size());
  for (int panel = 0; panel < std::ssize(panel_names); ++panel) {
    tabs.push_back({std::string(panel_names[panel]),
                    {Action::show_panel, panel},
                    Panel(panel) == page.choices.panel});
  }
  tab_row(head, tabs);
  scrolling_area(ui, "panel", {area.left, head.y, area.right, area.bottom}, ui.px(10),
                 page.screen.inspector.panel_scroll, [&](Column& column) {
                   column.right = std::min(head.right, column.left + ui.px(1100));
                   notices(column, page);
                   std::visit([&](const auto& panel) { draw_panel(column, panel, page); },
                              page.view.panel);
                   column.gap(14);
                 });
}

/// While there is no thread to show.
void waiting_page(const Column& canvas, const Rect& area, const Screen& screen) {
  const Recordings& recordings = screen.content.recordings;
  scrolling_area(
      canvas.ui, "panel", area, std::max(canvas.px(26), area.width() / 2 - canvas.px(320)),
      screen.inspector.panel_scroll, [&](Column& column) {
        column.y += std::round(area.height() / 8);
        const char* headline = !recordings.progress.empty()  ? "Recording"
                               : !recordings.error.empty()   ? "Nothing Could Be Recorded"
                               : recordings.awaiting_consent ? "There Is No Recording Yet"
                                                             : "No Kernel Ran";
        page_title(column, {.name = "Inspect", .headline = headline});
        if (!recordings.progress.empty()) {
          paragraph(column, recordings.progress, {Font::body, column.ui.colors.muted});
        } else if (!recordings.error.empty()) {
          warning(column, recordings.error);
        } else if (recordings.awaiting_consent) {
          consent_offer(column);
        } else if (recordings.last) {
          paragraph(column, "The program ended before any thread took a step.",
                    {Font::body, column.ui.colors.muted});
          if (const auto streams = evidence::stream_timeline(recordings.last->playback->recording,
                                                             {.with_answer = false})) {
            section(column, streams->title);
            timeline_panel(column, *streams);
          }
        }
        column.gap(12);
        Rect row = column.take(column.px(32));
        program_buttons(column, row, screen.content);
      });
}

}  // namespace

Color ink_of(inspect::ValueText::Look look, const Palette& colors) {
  if (look == inspect::ValueText::Look::wrong) return colors.fault;
  return look == inspect::ValueText::Look::absent ? colors.faint : colors.text;
}

void program_buttons(const Column& canvas, Rect& row, const Content& content) {
  const InspectedProgram& program = content.recordings.program;
  if (content.exercise() == nullptr) return;
  const bool is_plain = program.test.empty() && program.arguments.empty();
  std::vector<Choice> programs{
      {"Shipped kernel", {Action::inspect_copy, 0}, is_plain && !program.is_own_copy}};
  if (content.started()) {
    programs.push_back({"Your copy", {Action::inspect_copy, 1}, is_plain && program.is_own_copy});
  }
  if (programs.size() == 1 && is_plain) return;
  row.right -= width_of(canvas.ui, programs);
  put_chips(canvas, row.right, row, programs);
  row.right -= canvas.px(10);
}

void inspect_page(const Column& canvas, const Rect& area, const Screen& screen) {
  const inspect::Debugger* debugger = screen.inspector.debugger();
  if (debugger == nullptr) return waiting_page(canvas, hint_drawer(canvas, area, screen), screen);

  const Inspected page{screen, *debugger, debugger->playback(), screen.inspector.choices(),
                       screen.inspector.view()};
  const float top = area.top + canvas.px(48);
  const float split = std::round(area.width() * screen.appearance.split);
  const float handle = canvas.px(8);
  step_bar(canvas, {area.left, area.top, area.right, top}, page);
  const Rect right = hint_drawer(canvas, {split, top, area.right, area.bottom}, screen);
  panels(canvas, {split + handle, right.top, right.right, right.bottom}, page);
  inspected_source(canvas, {area.left, top, split, area.bottom}, page);
  splitter(canvas, {split, top, split + handle, area.bottom});
}

}  // namespace casebook::viewer
