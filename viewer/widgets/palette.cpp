#include "viewer/widgets/palette.hpp"

#include <imgui.h>

namespace casebook::viewer {
namespace {

constexpr Color rgb(std::uint32_t hex) {
  return IM_COL32(hex >> 16, (hex >> 8) & 0xff, hex & 0xff, 0xff);
}

constexpr Palette dark_palette = {
    .bar = rgb(0x171c25),
    .page = rgb(0x131820),
    .source = rgb(0x0d1117),
    .card = rgb(0x1b222d),
    .hover = rgb(0x252e3c),
    .border = rgb(0x2b3442),
    .text = rgb(0xe7ecf3),
    .muted = rgb(0xa3aebf),
    .faint = rgb(0x808c9f),
    .accent = rgb(0x6cb0ff),
    .fault = rgb(0xff7d75),
    .origin = rgb(0xf2b84b),
    .good = rgb(0x5fd38d),
    .on_fill = rgb(0x0d1117),
    .syntax = {rgb(0xd9e0ea), rgb(0xc9a0ff), rgb(0x62cfe0), rgb(0x9bdb6a), rgb(0x86b9ff),
               rgb(0xf5b880), rgb(0xe3cf8c), rgb(0x8390a3), rgb(0xe59ac0)},
};

constexpr Palette light_palette = {
    .bar = rgb(0xffffff),
    .page = rgb(0xf5f7fa),
    .source = rgb(0xffffff),
    .card = rgb(0xffffff),
    .hover = rgb(0xe9eef5),
    .border = rgb(0xd8dee8),
    .text = rgb(0x161c26),
    .muted = rgb(0x485466),
    .faint = rgb(0x636f81),
    .accent = rgb(0x1660d0),
    .fault = rgb(0xc62a2a),
    .origin = rgb(0x9a5b00),
    .good = rgb(0x14773d),
    .on_fill = rgb(0xffffff),
    .syntax = {rgb(0x1c2430), rgb(0x7a35c9), rgb(0x076f86), rgb(0x35760a), rgb(0x1a56bd),
               rgb(0xa94c08), rgb(0x7a6200), rgb(0x636f81), rgb(0xae2c72)},
};

}  // namespace

const Palette& palette_of(Theme theme) {
  return theme == Theme::light ? light_palette : dark_palette;
}

Color color_of(evidence::MarkKind kind, const Palette& colors) {
  if (kind == evidence::MarkKind::fault) return colors.fault;
  return kind == evidence::MarkKind::origin ? colors.origin : colors.accent;
}

Color with_alpha(Color color, float alpha) {
  return (color & ~IM_COL32_A_MASK) | (static_cast<Color>(alpha * 255) << IM_COL32_A_SHIFT);
}

}  // namespace casebook::viewer
