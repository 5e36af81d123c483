#pragma once

#include <optional>

#include "evidence/timeline/picture.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// The picture and its sentences, without its title.
void timeline_panel(Column& column, const evidence::TimelinePicture& picture);

/// The same, where each box with a target is a control. Returns the target that was pressed.
std::optional<evidence::TimelinePicture::Target> timeline_picker(
    Column& column, const evidence::TimelinePicture& picture);

}  // namespace casebook::viewer
