#pragma once

#include <cstdint>

#include "simulator/machine/warp.hpp"

// How much of a thread's stack a call takes on a GPU. Only ptxas knows exactly.
namespace casebook::simulator {

/// Its local variables and, if it calls others, the registers that it saves.
std::uint32_t gpu_frame_bytes(const Function& function);

/// Ends the launch if a call from the running strand would overflow the stack.
void require_stack_room(const Warp& warp, LaneMask lanes, const Function& callee);

}  // namespace casebook::simulator
