#pragma once

#include <cstdint>

#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

enum class Icon : std::uint8_t {
  list,
  theme,
  present,
  help,
  lock,
  tick,
  cross,
  copy,
  left,
  right,
  down,
  warning,
};

/// Drawn with lines, so that they need no font. `size` is in layout units.
void put_icon(const Column& column, Icon icon, ImVec2 centre, Color color, float size = 16);

}  // namespace casebook::viewer
