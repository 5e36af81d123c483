#include "viewer/widgets/listings.hpp"

#include <algorithm>
#include <string_view>

#include "viewer/widgets/panels.hpp"

namespace casebook::viewer {
namespace {

/// As a debugger's `set trace-commands on` prints it.
bool is_echoed_command(std::string_view line) {
  return line.size() > 1 && line[0] == '+' && line[1] >= 'a' && line[1] <= 'z';
}

}  // namespace

void ascii_picture(Column& column, std::span<const std::string> lines) {
  const Ui& ui = column.ui;
  panel(column, {ui.colors.source, ui.colors.border}, [&](Column& inner) {
    const bool fits = std::ranges::all_of(lines, [&](const std::string& line) {
      return width_of(ui, Font::code, line) <= inner.width();
    });
    const Font font = fits ? Font::code : Font::code_small;
    for (const std::string& line : lines) {
      put_fitted(inner, inner.take(line_height(ui, font)), line, {font});
    }
  });
}

void session_block(Column& column, std::span<const std::string> lines) {
  const Palette& colors = column.ui.colors;
  panel(column, {colors.source, colors.border}, [&](Column& inner) {
    bool goes_on = false;
    for (const std::string& line : lines) {
      const bool is_typed = goes_on || line.starts_with("$ ") || line.starts_with("(cuda-gdb) ") ||
                            is_echoed_command(line);
      goes_on = is_typed && line.ends_with('\\');
      paragraph(inner, line,
                {Font::code_small, is_typed ? colors.accent : colors.text, Markup::numbers});
    }
  });
}

}  // namespace casebook::viewer
