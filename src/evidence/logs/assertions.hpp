#pragma once

#include <string_view>
#include <vector>

#include "evidence/run.hpp"

// What a kernel's failed `assert` prints, once for each thread:
//   k.cu:30: void pick(int): block: [1,0,0], thread: [29,0,0] Assertion `row < rows` failed.
namespace casebook::evidence {

std::vector<Finding> read_assertions(std::string_view output);

/// A tool's record of an assertion lacks the condition, and often the line. This adds both from the
/// program's output. A second call changes nothing.
void explain_assertions(Run& run);

}  // namespace casebook::evidence
