#pragma once

#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// The address against its allocation, and the faulting blocks and threads, where the error has
/// them.
void error_pictures(Column& column, const evidence::ErrorView& error);

}  // namespace casebook::viewer
