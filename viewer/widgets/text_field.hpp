#pragma once

#include <string_view>

#include "viewer/state/typing.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// The line that is being typed, with its cursor, which is kept in sight. `prompt` stands in for an
/// empty one.
void text_field(const Column& column, const Rect& area, const Typing& typing, Font font,
                std::string_view prompt = {});

}  // namespace casebook::viewer
