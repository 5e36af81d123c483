#pragma once

#include "simulator/checks/source_text.hpp"

namespace casebook::simulator::barriers {

/// Of an `if` with an `else`: the arm that holds `line`, where the rest of that statement holds
/// `other_line`. Empty if the file has no such statement.
Tokens arm_opposite(Tokens file, int line, int other_line);

}  // namespace casebook::simulator::barriers
