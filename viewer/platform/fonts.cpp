#include "viewer/platform/fonts.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/platform/imgui_compat.hpp"

namespace casebook::viewer {
namespace {

struct FontStyle {
  Face face;
  float size;  ///< from the top of an ascender to the foot of a descender
};

/// In the order of `Font`.
constexpr std::array<FontStyle, font_count> font_styles = {{
    {Face::text, 18},
    {Face::text_bold, 18},
    {Face::text, 16},
    {Face::text_bold, 14},
    {Face::text_bold, 26},
    {Face::mono, 17},
    {Face::mono, 16},
    {Face::mono_bold, 19},
}};

constexpr std::array<ImWchar, 15> glyph_ranges = {0x0020, 0x017f,  // Latin
                                                  0x0391, 0x03c9,  // Greek
                                                  0x0401, 0x045f,  // Cyrillic
                                                  0x2010, 0x2026,  // dashes, quotes, ellipsis
                                                  0x2190, 0x2194,  // arrows
                                                  0x2260, 0x2265,  // comparisons
                                                  0xfffd, 0xfffd,  // the replacement character
                                                  0};

ImFont* load_font(const std::optional<FontFile>& file, float pixels) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  if (!file) return atlas.AddFontDefault(&config);
  config.FontNo = file->index;
  config.OversampleH = pixels < 30 ? 2 : 1;
  return atlas.AddFontFromFileTTF(file->path.c_str(), pixels, &config, glyph_ranges.data());
}

}  // namespace

Fonts::Fonts()
    : files_{find_font(Face::text), find_font(Face::text_bold), find_font(Face::mono),
             find_font(Face::mono_bold)} {}

void Fonts::set_scale(float scale, float density) {
  const bool unchanged = scale == scale_ && density == density_;
  scale_ = scale;
  density_ = density;
  if (loaded_.front() != nullptr) {
    if (unchanged || compat::fonts_scale_freely) return;
    ImGui::GetIO().Fonts->Clear();
  }
  for (std::size_t font = 0; font < font_count; ++font) {
    const auto& file = files_[static_cast<std::size_t>(font_styles[font].face)];
    loaded_[font] = load_font(file, size(static_cast<Font>(font)) * density);
  }
  compat::upload_fonts();
}

float Fonts::size(Font font) const {
  const FontStyle& style = font_styles[static_cast<std::size_t>(font)];
  // The built-in font is much wider than the others at one height.
  const float fit = files_[static_cast<std::size_t>(style.face)] ? 1.0F : 0.8F;
  return std::round(style.size * fit * scale_);
}

float Fonts::rise() { return compat::baseline_drop; }

bool Fonts::uses_built_in() const {
  return std::any_of(files_.begin(), files_.end(), [](const auto& file) { return !file; });
}

}  // namespace casebook::viewer
