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
  const auto fits = [&](Font font) {
    return std::ranges::all_of(lines, [&](const std::string& line) {
      return width_of(ui, font, line) <= column.width() - ui.px(2 * PanelStyle{}.padding_x);
    });
  };
  const Font font = fits(Font::code) ? Font::code : Font::code_small;
  // In a presenter's large type, the widest pictures need a part of the page's margin too.
  const float spill = fits(font) ? 0 : ui.px(8);
  Column wide = column.within({column.left - spill, column.y, column.right + spill});
  PanelStyle style{ui.colors.source, ui.colors.border};
  if (spill > 0) style.padding_x = 5;
  panel(wide, style, [&](Column& inner) {
    for (const std::string& line : lines) {
      put_fitted(inner, inner.take(line_height(ui, font)), line, {font});
    }
  });
  column.y = wide.y;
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
