#pragma once

#include <string>
#include <vector>

#include "viewer/widgets/rect.hpp"

namespace casebook::viewer {

/// What a frame put on the screen, in the order of drawing. Whatever is scrolled out of sight or
/// painted over is left out.
struct Transcript {
  /// A stretch of one line in one style, so a sentence or a line of code may take several.
  struct Text {
    std::string text;
    std::string pane;  ///< empty outside them all
    Rect area;
    float cut = 0;  ///< how many pixels of it lie beyond the sides of what clips it
  };
  struct Control {
    std::string name;  ///< the text drawn in it; for an icon, its tooltip
    Rect area;         ///< the part that can be seen
    bool focused = false;
  };
  /// An area that scrolls.
  struct Pane {
    std::string name;
    Rect area;
  };

  std::vector<Text> texts;
  std::vector<Control> controls;
  std::vector<Pane> panes;

  // These tell whether the frame has taken in some input, even one that changes nothing.
  float pointer_x = 0;
  float pointer_y = 0;
  int inputs = 0;  ///< bound keys, and the mouse button's downs and ups, since the window opened
};

}  // namespace casebook::viewer
