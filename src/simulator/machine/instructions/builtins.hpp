#pragma once

#include <string_view>

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

/// The handler for a call to a function that the driver supplies: printf, assert, malloc or free.
/// Null for any other name, or if the call has other parameters than that function.
Handler find_builtin(std::string_view name, const Call& call);

}  // namespace casebook::simulator
