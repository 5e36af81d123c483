#pragma once

#include <string>
#include <string_view>

#include "evidence/frame.hpp"

// Libraries such as cuBLAS hold machine code and a runtime of their own, and go straight to the
// driver. So nothing that they do reaches the simulator.
namespace casebook::simulator {

class LogReporter;

/// By the file's base name. One that is not listed is still caught, when it loads the driver.
bool is_binary_library(std::string_view file);

/// Marks the run as partial for each one that the process has loaded.
void report_binary_libraries(LogReporter& reporter);

/// What it is that loads the driver with this stack, as in "cublasCreate_v2 of libcublas.so.13".
std::string describe_driver_user(const evidence::Frames& host_frames);

}  // namespace casebook::simulator
