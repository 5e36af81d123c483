#pragma once

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// Whether the function's atomics leave the same values in any order, as a histogram's do: all are
/// one exact operation, and nothing reads what they return.
bool has_only_commuting_atomics(const Function& function);

}  // namespace casebook::simulator
