#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace casebook::testing {

/// How the simulator's output departs from a GPU's, a line for each line that does. A row of a
/// table (programs/table.cuh) is shown by its instruction and the operands of its first mismatches.
std::vector<std::string> differences(std::string_view gpu, std::string_view simulator);

}  // namespace casebook::testing
