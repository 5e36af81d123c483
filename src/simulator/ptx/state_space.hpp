#pragma once

#include <cstdint>

namespace casebook::ptx {

enum class StateSpace : std::uint8_t { generic, global, shared, local, constant, parameter, reg };

}  // namespace casebook::ptx
