#pragma once

#include <span>

#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

void address_panel(Column& column, const evidence::AddressPicture& picture);

/// Two stand side by side if there is room.
void cell_panel(Column& column, std::span<const evidence::CellMap> maps);

}  // namespace casebook::viewer
