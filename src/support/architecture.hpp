#pragma once

#include <string>

namespace casebook {

/// The compute capability that programs are built for and that the simulator has, as in 75 for 7.5.
/// cmake/Settings.cmake reads this line.
inline constexpr int cuda_architecture = 75;

/// As nvcc's -arch and -code take it.
inline std::string ptx_target() { return "compute_" + std::to_string(cuda_architecture); }

}  // namespace casebook
