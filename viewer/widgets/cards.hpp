#pragma once

#include <span>

#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// Values in rows of boxes, each as wide as it needs. A click copies one.
void cards(Column& column, std::span<const evidence::Card> values);

/// Labels beside their values, in one box.
void fact_table(Column& column, std::span<const evidence::Card> facts);

}  // namespace casebook::viewer
