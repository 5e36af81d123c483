#pragma once

#include <cstdint>

#include "simulator/machine/function.hpp"

namespace casebook::simulator {

enum class ValueUse : std::uint8_t {
  none,      ///< the compiler widened a load, and drops this part
  moved,     ///< only stored, passed on or cut into fields, as a copy of a struct is
  computed,  ///< anything else
};

/// The most that any instruction of the function does with a register.
ValueUse use_of(const Function& function, Operand value);

}  // namespace casebook::simulator
