#pragma once

#include <string>
#include <vector>

namespace casebook::simulator {

/// The PTX in what nvcc passes to __cudaRegisterFatBinary: one text, or with -rdc one for each file
/// that was linked. Of several targets it takes the one that the simulated device would. Throws
/// Unsupported, which names the setting to change.
std::vector<std::string> ptx_of_fat_binary(const void* wrapper);

}  // namespace casebook::simulator
