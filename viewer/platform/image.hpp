#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace casebook::viewer {

struct Size {
  int width = 0;
  int height = 0;
};

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  ///< bottom row first, as OpenGL gives it
};

std::string encode_png(const Image& image);

}  // namespace casebook::viewer
