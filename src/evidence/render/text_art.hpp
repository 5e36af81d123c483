#pragma once

#include <string>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

// What the terminal and Markdown draw alike, in a fixed-width font.
namespace casebook::evidence {

std::vector<std::string> address_art(const AddressPicture& picture);
std::vector<std::string> cell_art(const CellMap& map);

/// "pool<float> in blur.cu:31"
std::string frame_line(const FrameView& frame);

/// "offset = -5 (true value 4294967291)"
std::string value_line(const ValueView& value);

char change_sign(Change change);

}  // namespace casebook::evidence
