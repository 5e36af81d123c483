#pragma once

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// Whether the kernel looks as if it could spin on a flag in global memory: it has a volatile or
/// ordered load, or a short loop around an atomic.
bool may_wait_on_memory(Function& kernel);

}  // namespace casebook::simulator
