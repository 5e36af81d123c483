#pragma once

#include <string_view>

namespace casebook::simulator {

/// The PTX in what nvcc passes to __cudaRegisterFatBinary, for the target closest to the simulated
/// device. Throws Unsupported, which says how to compile instead.
std::string_view ptx_of_fat_binary(const void* wrapper);

}  // namespace casebook::simulator
