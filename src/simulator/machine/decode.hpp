#pragma once

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// Makes the function ready to run, unless it is already. An instruction that the simulator lacks
/// throws Unsupported when it runs, not here.
void decode(Function& function);

}  // namespace casebook::simulator
