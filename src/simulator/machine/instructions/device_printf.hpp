#pragma once

#include <cstdint>
#include <string>

#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

struct Printed {
  std::string text;
  int result = 0;  ///< on a device, the number of arguments
};

/// `format` and `arguments` are generic addresses. A bad one is a fault, as in any other access.
Printed format_device_printf(const Warp& warp, unsigned lane, std::uint64_t format,
                             std::uint64_t arguments);

std::string read_device_string(const Warp& warp, unsigned lane, std::uint64_t address,
                               std::size_t limit = SIZE_MAX);

}  // namespace casebook::simulator
