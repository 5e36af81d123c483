#pragma once

#include <span>
#include <string>
#include <string_view>

#include "evidence/walkthrough/pictures.hpp"
#include "support/markdown.hpp"

namespace casebook::evidence {

/// For an element's text or a quoted attribute.
std::string html_text(std::string_view text);

/// `inner` is HTML already.
std::string element(std::string_view tag, std::string_view style, std::string_view inner);

/// With its `code` and *emphasis*. A link stays text, since the page leads nowhere else.
std::string html_prose(std::string_view text);
/// What markdown::read_notes makes of someone's own words.
std::string html_blocks(std::span<const markdown::Block> parts);

std::string address_svg(const AddressPicture& picture);
std::string cell_svg(const CellMap& map);

std::string_view html_style();

}  // namespace casebook::evidence
