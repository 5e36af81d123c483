#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "viewer/platform/font_files.hpp"

struct ImFont;

namespace casebook::viewer {

enum class Font : std::uint8_t {
  body,
  strong,
  small,
  label,
  heading,
  code,
  code_small,
  value,
};
inline constexpr std::size_t font_count = 8;

/// The fonts of the current Dear ImGui context, which owns them.
class Fonts {
 public:
  Fonts();

  /// Call it between frames. `density` is the screen's pixels to one of the window's units.
  void set_scale(float scale, float density);

  ImFont* face(Font font) const { return loaded_[static_cast<std::size_t>(font)]; }
  float size(Font font) const;
  /// How many pixels higher to draw text, so that it is centred in its size.
  static float rise();
  /// Whether a face had to fall back on Dear ImGui's own small font.
  bool uses_built_in() const;

 private:
  std::array<std::optional<FontFile>, 4> files_;
  std::array<ImFont*, font_count> loaded_{};
  float scale_ = 0;
  float density_ = 0;
};

}  // namespace casebook::viewer
