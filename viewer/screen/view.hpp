#pragma once

#include <array>
#include <optional>

#include "viewer/platform/fonts.hpp"
#include "viewer/platform/window.hpp"
#include "viewer/state/controller.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// Joins a controller to a window.
class View {
 public:
  /// An image gets no more pixels on a HiDPI desktop than on another, so only a shown window
  /// follows the desktop's scaling.
  View(Controller& controller, std::optional<Size> size, Window::Visibility visibility);

  Window& window() { return window_; }

  void handle(const WindowEvents& events);
  /// Lays the screen out until it has settled, ready for the window to draw.
  void lay_out();

  /// Makes the frames from here on keep a transcript.
  void transcribe() { transcriber_.emplace(); }
  /// Of the last frame that was laid out. Empty without `transcribe`.
  Transcript transcript() const;

 private:
  void handle(const Request& request);
  void lay_out_once();

  Controller& controller_;
  Window window_;
  Window::Visibility visibility_;
  Fonts fonts_;
  Focus focus_;
  std::array<float, 3> geometry_{};  ///< the scale, the split and the height of the last frame
  std::optional<Transcriber> transcriber_;
  int inputs_ = 0;  ///< as a transcript counts them
};

}  // namespace casebook::viewer
