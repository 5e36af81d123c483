#pragma once

namespace casebook::viewer {

struct Size {
  int width = 0;
  int height = 0;
};

}  // namespace casebook::viewer
