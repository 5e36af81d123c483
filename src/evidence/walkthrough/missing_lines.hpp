#pragma once

#include <string>

#include "evidence/frame_judge.hpp"

// What to say of a program that was built without line information.
namespace casebook::evidence {

/// The kernel, if the record names one and gives no line of device code; else null.
const Frame* kernel_without_lines(const Site& site);

/// Empty unless another build would give a better line.
std::string line_information_warning(const Finding& finding, const FrameJudge& judge);

}  // namespace casebook::evidence
