#include "viewer/platform/font_files.hpp"

#include <fontconfig/fontconfig.h>

#include <memory>
#include <span>
#include <string_view>

namespace casebook::viewer {
namespace {

const char* pattern_of(Face face) {
  switch (face) {
    case Face::text:
      return "Inter,DejaVu Sans,sans\\-serif:regular";
    case Face::text_bold:
      return "Inter,DejaVu Sans,sans\\-serif:semibold";
    case Face::mono:
      return "JetBrains Mono,DejaVu Sans Mono,monospace:regular";
    case Face::mono_bold:
      return "JetBrains Mono,DejaVu Sans Mono,monospace:bold";
  }
  return "";
}

std::string_view string_property(const FcPattern* font, const char* name) {
  FcChar8* value = nullptr;
  if (FcPatternGetString(font, name, 0, &value) != FcResultMatch) return {};
  return reinterpret_cast<const char*>(value);
}

/// Dear ImGui aborts on bitmap, Type 1 and web fonts, and cannot select a variable font's weight.
std::optional<FontFile> readable_file(const FcPattern* font) {
  FontFile file{.path = string_property(font, FC_FILE)};
  FcPatternGetInteger(font, FC_INDEX, 0, &file.index);
  FcBool variable = FcFalse;
  FcPatternGetBool(font, FC_VARIABLE, 0, &variable);
  const bool is_named_instance = file.index > 0xffff;
  const auto extension = file.path.extension();
  const bool is_outline = extension == ".ttf" || extension == ".otf" || extension == ".ttc";
  std::error_code unreadable;
  if (variable != FcFalse || is_named_instance || !is_outline ||
      !std::filesystem::is_regular_file(file.path, unreadable)) {
    return std::nullopt;
  }
  return file;
}

}  // namespace

std::optional<FontFile> find_font(Face face) {
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(
      FcNameParse(reinterpret_cast<const FcChar8*>(pattern_of(face))), FcPatternDestroy);
  if (!pattern) return std::nullopt;
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());

  FcResult result{};
  const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> ranked(
      FcFontSort(nullptr, pattern.get(), FcFalse, nullptr, &result), FcFontSetDestroy);
  if (!ranked) return std::nullopt;
  for (const FcPattern* font : std::span(ranked->fonts, ranked->nfont)) {
    if (auto file = readable_file(font)) return file;
  }
  return std::nullopt;
}

}  // namespace casebook::viewer
