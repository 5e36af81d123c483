#pragma once

#include <string>
#include <vector>

#include "evidence/finding.hpp"
#include "evidence/frame_judge.hpp"

// The words for what the simulator finds.
namespace casebook::evidence::story {

/// What a finding says of itself, in the manner of Compute Sanitizer's record.
struct Record {
  std::string title;
  std::vector<std::string> details;
};

/// The simulator logs this with each finding, traced or not. The finding needs no site yet.
Record word_record(const Finding& finding, const TraceFacts& facts, const FrameJudge& judge);

/// The steps that lead to the finding, with the origin marked if there is one. Empty if its site
/// has no facts, except that a failed call's one step needs none.
Trace tell_steps(const Finding& finding, const FrameJudge& judge);

}  // namespace casebook::evidence::story
