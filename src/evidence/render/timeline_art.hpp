#pragma once

#include <string>
#include <vector>

#include "evidence/timeline/picture.hpp"
#include "support/terminal.hpp"

namespace casebook::evidence {

/// In ASCII, for a fixed-width font.
std::vector<std::string> timeline_art(const TimelinePicture& picture, const Palette& paint = {});

/// For the style sheet of html_style().
std::string timeline_svg(const TimelinePicture& picture);

}  // namespace casebook::evidence
