#pragma once

#include <vector>

#include "evidence/finding.hpp"

namespace casebook::evidence {

/// From 2026.1 the sanitizer prints the driver's own message, `CUDA API Error: ...`, as a record
/// before that of the call that failed. This gives each such record that call's error, so that the
/// two are grouped as one fault, and follow from an earlier one together.
void join_driver_messages(std::vector<Finding>& findings);

}  // namespace casebook::evidence
