#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace casebook {

/// The values are ANSI's.
enum class Style : std::uint8_t {
  plain = 0,
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  blue = 34,
  magenta = 35,
  cyan = 36,
};

/// Colours text, or leaves it alone. It escapes nothing: see `printable`.
struct Palette {
  bool enabled = false;

  /// Enabled only on a terminal, and never under NO_COLOR.
  static Palette for_stream(std::FILE* stream);

  std::string operator()(Style style, std::string_view text) const;
};

/// The columns of the terminal, or 100 if the stream is none.
std::size_t terminal_width(std::FILE* stream);

}  // namespace casebook
