#pragma once

#include <ctime>
#include <span>

#include "viewer/screen/view.hpp"

namespace casebook::viewer {

inline void draw_frame(Controller& controller, View& view) {
  controller.update();
  view.lay_out();
  view.window().present();
}

/// CPU time, as software OpenGL draws on several threads. Each frame follows one of `requests`.
inline double milliseconds_per_frame(Controller& controller, View& view,
                                     std::span<const Request> requests = {}) {
  constexpr std::size_t frames = 16;
  const std::clock_t start = std::clock();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    if (!requests.empty()) controller.handle(requests[frame % requests.size()]);
    draw_frame(controller, view);
  }
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / frames;
}

}  // namespace casebook::viewer
