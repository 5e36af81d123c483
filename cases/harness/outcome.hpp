#pragma once

#include <cstdio>
#include <string>

namespace harness {

// One run set against the CPU reference, for a case whose test and repro run the same workload.
struct Outcome {
  std::string input;        // What was run.
  std::string differences;  // Empty if the result is right.
};

// For a repro: prints the wrong values beside the expected ones. Returns whether there were none.
inline bool print_outcome(const Outcome& outcome) {
  const bool right = outcome.differences.empty();
  std::printf("result = %s\n", right ? "matches the CPU reference" : "wrong");
  if (!right) std::printf("%s\n", outcome.differences.c_str());
  std::fflush(stdout);
  return right;
}

}  // namespace harness
