#pragma once

#include <span>
#include <string>

#include "viewer/widgets/text.hpp"

namespace casebook::viewer {

/// In the monospace font, and smaller if need be, since a wrapped line would spoil it.
void ascii_picture(Column& column, std::span<const std::string> lines);

/// What was typed stands out from what it printed.
void session_block(Column& column, std::span<const std::string> lines);

}  // namespace casebook::viewer
