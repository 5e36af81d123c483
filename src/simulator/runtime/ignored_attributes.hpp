#pragma once

#include "simulator/runtime/cuda_api.hpp"

namespace casebook::simulator {

struct Function;
class LogReporter;

/// Marks the run as partial if the launch has an attribute that loosens the order of work on a GPU,
/// and has no effect here.
void report_ignored_attributes(LogReporter& reporter, const Function& kernel,
                               const cudaLaunchConfig_t& config);

}  // namespace casebook::simulator
