#pragma once

#include <string>

// Compute capabilities, as in 75 for 7.5. cmake/Settings.cmake reads the two lines.
namespace casebook {

/// That of the simulated device, for which `capture` builds there.
inline constexpr int simulated_architecture = 80;
/// What a case is built for, unless it needs a newer one or the GPU is older.
inline constexpr int case_architecture = 75;

/// As nvcc's -arch and -code take it.
inline std::string ptx_target(int architecture) {
  return "compute_" + std::to_string(architecture);
}

}  // namespace casebook
