#pragma once

#include <string>

#include "evidence/frame_judge.hpp"
#include "evidence/run.hpp"

namespace casebook::evidence {

/// The simulator's log for people to read. It is stored as JSON Lines, so its records are written
/// out, each with all of its frames.
std::string readable_log(const Run& run, const FrameJudge& judge);

}  // namespace casebook::evidence
