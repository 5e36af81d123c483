#pragma once

#include <span>

#include "simulator/checks/undefined/call_shadow.hpp"

namespace casebook::simulator::undefined {

/// Passes undefined values through a matrix instruction, element by element: an unwritten row of A
/// spoils only that row of the product. Returns whether any result is undefined.
bool follow_matrix(const Warp& warp, std::span<const Strand> strands, WarpCalls& calls);

}  // namespace casebook::simulator::undefined
