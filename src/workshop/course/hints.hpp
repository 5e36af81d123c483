#pragma once

#include <string>
#include <vector>

#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// The author's hints, then the origin, if the trace in the case's pack has one.
std::vector<std::string> hints_of(const Case& exercise);

}  // namespace casebook::workshop
