#pragma once

#include <string>

#include "evidence/run.hpp"

namespace casebook::workshop {

/// Tells a failure of this machine from a failure of the code. Empty if the run can be judged.
std::string obstacle_in(const evidence::Run& run);

/// Whether its first finding is a call that got no memory, on either back end.
bool failed_to_allocate(const evidence::Run& run);
bool ran_out_of_gpu_memory(const evidence::Run& run);

}  // namespace casebook::workshop
