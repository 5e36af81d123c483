#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "viewer/state/request.hpp"
#include "viewer/state/size.hpp"

namespace casebook::viewer {

enum class Theme : std::uint8_t { dark, light };

inline constexpr float least_zoom = 0.5F;
inline constexpr float most_zoom = 3.0F;

struct Appearance {
  Theme theme = Theme::dark;
  float zoom = 1;
  float split = 0.52F;  ///< the source pane's share of the width
  bool presenting = false;
  bool blank = false;
};

/// Returns false if the request is not about appearance.
bool adjust(Appearance& appearance, const Request& request);

/// Pixels to one unit of the layout. It grows with the desktop's scaling, on a large window and
/// while presenting, but never so far that the layout runs out of room.
float layout_scale(const Appearance& appearance, Size window, float desktop_scale);

/// The theme, zoom and split, which are remembered between runs.
std::string to_settings(const Appearance& appearance);
/// What is missing, unknown or out of range keeps its default.
Appearance from_settings(const std::string& text);

}  // namespace casebook::viewer
