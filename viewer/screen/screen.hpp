#pragma once

#include <functional>
#include <string_view>

#include "evidence/pages/blocks.hpp"
#include "viewer/state/appearance.hpp"
#include "viewer/state/navigation.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

class Inspector;

/// All that a frame shows. Of the navigation and the inspector, drawing changes only the scrolling
/// and the wrapping of a draft.
struct Screen {
  const Content& content;
  const evidence::ComposedPage& page;
  Navigation& navigation;
  const Appearance& appearance;
  std::string_view toast;
  Inspector& inspector;
};

/// Lays out the whole window. What the user pressed is left in `ui.requests`.
void draw_screen(Ui& ui, const Screen& screen);

/// A Dear ImGui window that covers the real one. Later layers take the mouse from earlier ones.
void layer(Ui& ui, const char* name, ImGuiWindowFlags flags,
           const std::function<void(const Column&, const Rect&)>& contents);

// Its parts, a file each. `canvas` gives them the window's draw list.
void top_bar(const Column& canvas, const Rect& area, const Screen& screen);
void bottom_bar(const Column& canvas, const Rect& area, const Screen& screen);
void source_pane(const Column& canvas, const Rect& area, const Screen& screen);
/// Takes what it needs from the bottom of `area`, and returns the rest.
Rect hint_drawer(const Column& canvas, const Rect& area, const Screen& screen);
/// The same below the source, for naming the cause. Returns its top.
float cause_drawer(const Column& canvas, const Rect& area, const Screen& screen);
/// The same below a pack's source, for the picked line, whose number is `label`.
float picked_line_bar(const Column& canvas, const Rect& area, std::string_view label);
/// Takes the bottom of `area` for the text that is being written, and returns the rest.
Rect draft_drawer(const Column& canvas, const Rect& area, const Screen& screen);
/// The line between the panes. Its handle lies in a gap of its own, clear of both scrollbars.
void splitter(const Column& canvas, const Rect& handle);
void case_list(Column& column, const Screen& screen);
void lesson_sheet(Column& column, const Screen& screen);
void key_list(Column& column);

}  // namespace casebook::viewer
