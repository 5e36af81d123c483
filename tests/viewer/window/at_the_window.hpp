#pragma once

#include <string_view>

#include "tests/viewer/window/desktop.hpp"
#include "viewer/widgets/transcript.hpp"

namespace casebook::viewer {

/// Uses the real program as a person would: it reads the window, and works the mouse and the keys.
/// No step relies on how long anything takes. An action returns once a frame has taken it in, and
/// fails the test if it cannot be done. A question waits for the answer that it expects.
///
/// A control's name is any part of its text that no other control in sight has.
class AtTheWindow : public Desktop {
 protected:
  using Answer = ::testing::AssertionResult;

  /// Starts the viewer over the whole screen, and waits until it has drawn what it opened.
  void open(workshop::Arguments arguments);
  /// Presses Ctrl+Q, and returns how the viewer ended.
  workshop::ProcessResult quit();

  /// Keys of the key table in xdotool's names, parted by spaces.
  void press(const std::string& keys);
  void point_at(std::string_view name);
  void click(std::string_view name);
  /// A click whose press and release reach the viewer together, as a touchpad's can.
  void tap(std::string_view name);
  /// The control must follow the pointer while the button is down.
  void drag(std::string_view name, float pixels_right);
  /// Presses Tab until that control has the focus.
  void tab_to(std::string_view name);
  /// Presses Ctrl+C, and returns what the clipboard then holds.
  std::string copy_page();

  /// The phrase is drawn whole, and has left its ink on the server's screen.
  Answer shows(std::string_view phrase, std::string_view pane = {});
  Answer hides(std::string_view phrase, std::string_view pane = {});
  Answer title_shows(const std::string& part);
  /// Most of the area is of this colour, as 0xRRGGBB.
  Answer is_coloured(const Rect& area, std::uint32_t color);

  /// The last frame; empty before the first.
  Transcript frame() const;
  Rect pane(std::string_view name);
  std::string title() const { return xdotool({"getwindowname", window_}); }
  int process_id() const;

 private:
  Answer await(const std::string& what, const std::function<bool(const Transcript&)>& condition);
  void send(const workshop::Arguments& input, int count);
  void move_pointer(ImVec2 point);
  std::optional<Rect> area_of(std::string_view control);
  bool has_ink(const Transcript::Text& piece) const;

  std::optional<Background> viewer_;
  std::string window_;
};

}  // namespace casebook::viewer
