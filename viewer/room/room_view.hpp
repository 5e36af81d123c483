#pragma once

#include <optional>

#include "viewer/platform/fonts.hpp"
#include "viewer/platform/window.hpp"
#include "viewer/state/room_board.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// Joins a class's board to a window. Every control has a key, so none takes the focus.
class RoomView {
 public:
  RoomView(RoomBoard& board, std::optional<Size> size, Window::Visibility visibility);

  Window& window() { return window_; }

  void handle(const WindowEvents& events);
  /// Lays the screen out until it has settled, ready for the window to draw.
  void lay_out();

  /// Makes the frames from here on keep a transcript.
  void transcribe() { transcriber_.emplace(); }
  Transcript transcript() const;

 private:
  void lay_out_once();

  RoomBoard& board_;
  Window window_;
  bool is_shown_;
  Fonts fonts_;
  std::optional<Transcriber> transcriber_;
  int inputs_ = 0;  ///< as a transcript counts them
};

}  // namespace casebook::viewer
