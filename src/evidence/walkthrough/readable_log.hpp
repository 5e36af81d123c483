#pragma once

#include <string>

#include "evidence/frame_judge.hpp"
#include "evidence/run.hpp"

namespace casebook::evidence {

/// A run's log for people to read. A sanitizer's is as it was printed. The simulator's is stored as
/// JSON Lines, so its records are written out, each with all of its frames.
std::string readable_log(const Run& run, const FrameJudge& judge);

}  // namespace casebook::evidence
