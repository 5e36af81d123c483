#pragma once

#include <span>

#include "simulator/machine/block.hpp"

namespace casebook::simulator {

/// Writes the result of a barrier that reduces, such as __syncthreads_count.
void finish_barrier(std::span<const Arrival> arrivals);

}  // namespace casebook::simulator
