#pragma once

#include "simulator/machine/decoder.hpp"

namespace casebook::simulator {

/// Completes each shuffle, vote, match and warp barrier that all its threads have reached.
void finish_warp_syncs(Warp& warp);

Handler decode_warp_barrier(Decoder& decoder);

}  // namespace casebook::simulator
