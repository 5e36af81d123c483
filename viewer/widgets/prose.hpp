#pragma once

#include <span>
#include <string_view>

#include "support/markdown.hpp"
#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

/// Someone's own words: headings, paragraphs, lists, tables and blocks of code.
void prose(Column& column, std::span<const markdown::Block> parts, Font font, Color color = 0);

/// The same of a step's or a note's text.
void prose(Column& column, std::string_view text, Font font, Color color = 0);

}  // namespace casebook::viewer
