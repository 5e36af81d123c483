#pragma once

#include <string>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// The author's hints, then what only the simulator knows, if the case's pack has that: the origin
/// in its trace, or else a finding that no tool on a GPU can make.
std::vector<std::string> hints_of(const Case& exercise);

}  // namespace casebook::workshop
