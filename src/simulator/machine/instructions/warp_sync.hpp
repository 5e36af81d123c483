#pragma once

#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

/// Completes each shuffle, vote, match and warp barrier that all its threads have reached.
void finish_warp_syncs(Warp& warp);

}  // namespace casebook::simulator
