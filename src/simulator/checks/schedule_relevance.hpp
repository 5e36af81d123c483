#pragma once

#include "simulator/machine/machine.hpp"

namespace casebook::simulator {

/// Whether the hostile schedule could show a fault of the program's own, in any code so far.
bool schedule_can_matter(const Machine& machine);

}  // namespace casebook::simulator
