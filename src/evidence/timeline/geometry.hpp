#pragma once

#include <array>
#include <optional>
#include <vector>

#include "evidence/timeline/picture.hpp"

// For the media that have pixels.
namespace casebook::evidence {

/// From a picture's top left corner.
struct Pixel {
  float x = 0;
  float y = 0;
};

struct StrokeShape {
  std::vector<Pixel> line;
  std::optional<std::array<Pixel, 3>> arrowhead;
};

/// `cell` is the size of one.
StrokeShape shape_of(const TimelinePicture::Stroke& stroke, Pixel cell);

}  // namespace casebook::evidence
