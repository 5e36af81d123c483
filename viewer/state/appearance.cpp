#include "viewer/state/appearance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace casebook::viewer {
namespace {

constexpr float least_split = 0.25F;
constexpr float most_split = 0.7F;
constexpr float zoom_step = 0.125F;

// The room, in layout units, that each kind of window aims at, and the least that any needs.
constexpr Size desk_room{1600, 900};
constexpr Size presenting_room{1024, 576};
constexpr Size least_room{800, 450};

float scale_to_fit(Size room, Size window) {
  return std::min(static_cast<float>(window.width) / static_cast<float>(room.width),
                  static_cast<float>(window.height) / static_cast<float>(room.height));
}

}  // namespace

bool adjust(Appearance& appearance, const Request& request) {
  const auto amount = static_cast<float>(request.number);
  switch (request.action) {
    case Action::zoom:
      appearance.zoom = request.number == 0 ? 1
                                            : std::clamp(appearance.zoom + amount * zoom_step,
                                                         least_zoom, most_zoom);
      return true;
    case Action::move_split:
      appearance.split = std::clamp(appearance.split + amount / 100, least_split, most_split);
      return true;
    case Action::set_split:
      appearance.split = std::clamp(amount / 1000, least_split, most_split);
      return true;
    case Action::toggle_theme:
      appearance.theme = appearance.theme == Theme::dark ? Theme::light : Theme::dark;
      return true;
    case Action::toggle_presenting:
      appearance.presenting = !appearance.presenting;
      return true;
    case Action::toggle_blank:
      appearance.blank = appearance.presenting;
      return true;
    default:
      return false;
  }
}

float layout_scale(const Appearance& appearance, Size window, float desktop_scale) {
  const float natural = std::max(
      desktop_scale, scale_to_fit(appearance.presenting ? presenting_room : desk_room, window));
  const float scale = std::min(natural * appearance.zoom, scale_to_fit(least_room, window));
  // In steps, so that resizing the window seldom has to load the fonts again.
  return std::max(least_zoom, std::floor(scale * 16) / 16);
}

std::string to_settings(const Appearance& appearance) {
  return fmt::format("format 1\ntheme {}\nzoom {}\nsplit {}\n",
                     appearance.theme == Theme::light ? "light" : "dark", appearance.zoom,
                     appearance.split);
}

Appearance from_settings(const std::string& text) {
  Appearance appearance;
  std::istringstream lines(text);
  for (std::string key, value; lines >> key >> value;) {
    const float number = std::strtof(value.c_str(), nullptr);
    if (key == "theme" && value == "light") appearance.theme = Theme::light;
    if (key == "zoom" && number >= least_zoom && number <= most_zoom) appearance.zoom = number;
    if (key == "split" && number >= least_split && number <= most_split) appearance.split = number;
  }
  return appearance;
}

}  // namespace casebook::viewer
