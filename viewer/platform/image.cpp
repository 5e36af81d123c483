#include "viewer/platform/image.hpp"

#include <png.h>

#include "support/error.hpp"

namespace casebook::viewer {

std::string encode_png(const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.size.width;
  png.height = image.size.height;
  png.format = PNG_FORMAT_RGB;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  const int bottom_up_stride = -3 * image.size.width;
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), bottom_up_stride,
                                nullptr) == 0) {
    throw EnvironmentError(std::string("cannot encode the screenshot: ") + png.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace casebook::viewer
