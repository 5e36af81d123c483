#pragma once

#include <string>

#include "viewer/screen/screen.hpp"
#include "viewer/state/inspector.hpp"
#include "viewer/widgets/controls.hpp"

namespace casebook::viewer {

/// Lays out the Inspect page between the window's two bars.
void inspect_page(const Column& canvas, const Rect& area, const Screen& screen);

/// What its parts draw from.
struct Inspected {
  const Screen& screen;
  const inspect::Debugger& debugger;
  const inspect::Playback& playback;
  const InspectChoices& choices;
  const InspectView& view;
};

/// A command of the prompt.
inline Request debug(std::string command) { return {Action::debug, 0, std::move(command)}; }
/// Opens the command line with that much typed.
inline Request begin_command(std::string start) {
  return {Action::type_command, 0, std::move(start)};
}

Color ink_of(inspect::ValueText::Look look, const Palette& colors);
Color heat_color(const Palette& colors, float heat);
/// A row of a list that is a control. Returns the part for its text.
Rect pressable_row(Column& column, const Request& request, bool is_chosen = false);

inline constexpr float value_row_height = 25;
/// The same, with controls that go back from the expression's value, unless it is empty.
Rect value_row(Column& column, const Request& request, const std::string& expression);

// Its parts, a file each.
void story_section(Column& column, const inspect::Story& story);
void step_bar(const Column& canvas, const Rect& area, const Inspected& page);
void program_buttons(const Column& canvas, Rect& row, const Content& content);
void inspected_source(const Column& canvas, const Rect& area, const Inspected& page);
void draw_panel(Column& column, const ValuesPanel& panel, const Inspected& page);
void draw_panel(Column& column, const ThreadsPanel& panel, const Inspected& page);
void draw_panel(Column& column, const MemoryPanel& panel, const Inspected& page);
void draw_panel(Column& column, const ComparePanel& panel, const Inspected& page);
void draw_panel(Column& column, const LaunchPanel& panel, const Inspected& page);

// Pictures in which a click gives `command` a thread or a block.
struct ThreadMap {
  const inspect::Playback& playback;
  const inspect::Spread& spread;
  std::optional<inspect::Thread> focus;
  std::optional<inspect::Thread> peer;
  std::string command;  ///< "cuda thread "
};
std::string thread_tip(const ThreadMap& map, inspect::Thread thread);
void thread_map(Column& column, const ThreadMap& map);
void block_map(Column& column, const Inspected& page, const std::string& command);

}  // namespace casebook::viewer
