#pragma once

#include <span>

#include "simulator/checks/undefined/call_shadow.hpp"
#include "simulator/checks/undefined/sites.hpp"

namespace casebook::simulator::undefined {

/// Carries shadows through a shuffle, vote or match that is about to happen. A shuffle from a lane
/// that is not among `members` gives a new undefined value. True if any result is undefined.
bool follow_exchange(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                     LaneMask mask, WarpCalls& calls, Sites& sites);

/// One source of every strand.
WarpShadow offered(std::span<const Strand> strands, std::size_t source, WarpCalls& calls);

}  // namespace casebook::simulator::undefined
