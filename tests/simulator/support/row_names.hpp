#pragma once

#include <string>
#include <vector>

#include "simulator/machine/opcode.hpp"

namespace casebook::testing {

/// Every spelling that the opcode tables have for it, for tests that may not see the tables.
std::vector<std::string> row_names(simulator::Opcode opcode);

}  // namespace casebook::testing
