#pragma once

#include <cstdint>
#include <string_view>

#include "viewer/widgets/ui.hpp"

// Text goes straight to the draw list, so Dear ImGui never reads `%s` or `##` in it.
namespace casebook::viewer {

enum class Markup : std::uint8_t {
  none,
  numbers,  ///< hovering over an integer shows its other forms
  prose,    ///< that, `code` between backticks, and *emphasis*
};

struct TextStyle {
  Font font = Font::body;
  Color color = 0;  ///< 0: the palette's text colour
  Markup markup = Markup::none;
};

float width_of(const Ui& ui, Font font, std::string_view text);
float line_height(const Ui& ui, Font font);

/// One line from `x`, centred on the height of `row`. Returns where it ends.
float put_text(const Column& column, float x, const Rect& row, std::string_view text,
               const TextStyle& style);
void put_centred(const Column& column, const Rect& area, std::string_view text,
                 const TextStyle& style);
/// One line that ends in "..." if it is wider than `row`, and is then whole in a tooltip.
float put_fitted(const Column& column, const Rect& row, std::string_view text,
                 const TextStyle& style);

/// Wraps at spaces and newlines, and inside a word that is wider than the column.
void paragraph(Column& column, std::string_view text, const TextStyle& style = {});

/// As narrow as it can be on the same number of lines, so that no word is left alone on the last.
void balanced_paragraph(Column& column, std::string_view text, const TextStyle& style);

/// A small heading in capitals, with the space above and below it.
void section(Column& column, std::string_view title);

}  // namespace casebook::viewer
