#pragma once

#include <string>

// What a test can add to its verdict. The runner defines these, so a repro cannot use them.
namespace harness {

// A sentence that goes with a pass, about a fix that is right but has a cost worth knowing.
void remark(const std::string& sentence);

// In place of a pass, if this back end could not follow the code far enough to judge it.
void cannot_judge(const std::string& sentence);

// Says which part of a large input was run.
void report_sample(const std::string& sentence);

}  // namespace harness
