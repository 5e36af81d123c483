#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "viewer/state/size.hpp"

namespace casebook::viewer {

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  ///< bottom row first, as OpenGL gives it
};

std::string encode_png(const Image& image);

}  // namespace casebook::viewer
