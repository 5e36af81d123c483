#pragma once

#include <string>
#include <string_view>

#include "evidence/walkthrough/pictures.hpp"

namespace casebook::evidence {

/// For an element's text or a quoted attribute.
std::string html_text(std::string_view text);

std::string address_svg(const AddressPicture& picture);
std::string cell_svg(const CellMap& map);

std::string_view html_style();

}  // namespace casebook::evidence
