#pragma once

#include <array>
#include <cstdint>

#include "viewer/state/appearance.hpp"

namespace casebook::viewer {

/// As Dear ImGui packs it. 0 draws nothing.
using Color = std::uint32_t;

struct Palette {
  Color bar;     ///< the top and bottom of the window
  Color page;    ///< the right pane
  Color source;  ///< the left pane, and blocks of code
  Color card;
  Color hover;
  Color border;

  Color text;
  Color muted;
  Color faint;

  // Each has one meaning on every page.
  Color accent;  ///< what can be pressed, and the steps
  Color fault;
  Color origin;  ///< also warnings and hints
  Color good;
  Color on_fill;  ///< text on any of these four

  std::array<Color, 9> syntax;  ///< by evidence::TokenKind
};

const Palette& palette_of(Theme theme);

Color color_of(evidence::MarkKind kind, const Palette& colors);

Color with_alpha(Color color, float alpha);

}  // namespace casebook::viewer
