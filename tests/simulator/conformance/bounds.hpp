#pragma once

#include <cstdint>
#include <string_view>

namespace casebook::testing {

/// Whether the simulator's result may stand for the GPU's: the same bits, or for an approximate
/// operation a value within its error bound.
bool agrees(std::string_view operation, std::uint64_t gpu, std::uint64_t simulator);

}  // namespace casebook::testing
