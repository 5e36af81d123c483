#pragma once

#include <string>

#include "harness/repro.hpp"

namespace harness {

// One run set against the CPU reference, for a case whose test and repro run the same workload.
struct Outcome {
  std::string input;        // What was run.
  std::string differences;  // Empty if the result is right.
};

inline bool print_outcome(const Outcome& outcome) { return print_result(outcome.differences); }

}  // namespace harness
