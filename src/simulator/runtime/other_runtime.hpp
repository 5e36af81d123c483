#pragma once

#include <optional>
#include <string>

namespace casebook::simulator {

/// If the program has a CUDA runtime other than the simulator: which, and then in a second sentence
/// the one setting of its build to change.
std::optional<std::string> describe_other_runtime();

}  // namespace casebook::simulator
