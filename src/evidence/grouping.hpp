#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "evidence/frame_judge.hpp"

namespace casebook::evidence {

/// Findings of one kind on one line.
struct Group {
  std::vector<std::size_t> members;  ///< indices of the findings, in order
  /// Only a result of an earlier finding, as error 719 is after a fault.
  bool follow_on = false;
};

/// In the order of their first findings, with the follow-on groups last.
std::vector<Group> group_findings(std::span<const Finding> findings, const FrameJudge& judge = {});

}  // namespace casebook::evidence
