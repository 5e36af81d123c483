#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "evidence/room/room.hpp"
#include "workshop/class/standing.hpp"
#include "workshop/course/case.hpp"

namespace casebook::workshop {

/// Counts what a class did with one case. All its words are the case's own: a line or a fix that
/// the case lacks is not counted.
class CaseCounter {
 public:
  /// The case must outlive it. Throws InputError.
  explicit CaseCounter(const Case& exercise);

  /// A learner counts once for a line or a fix, however often they tried it.
  evidence::CaseTally count(std::span<const LearnerRecord* const> records);
  /// Empty if the case has no such tempting fix.
  std::string title_of_fix(const std::string& name) const;

 private:
  using Line = std::pair<std::string, int>;

  std::optional<evidence::BlamedLine> described(const Line& line);

  const Case& exercise_;
  std::vector<evidence::ShippedFile> files_;
  std::map<std::string, evidence::TriedFix> fixes_;
  std::map<Line, std::optional<evidence::LineRole>> roles_;  ///< judged so far
};

}  // namespace casebook::workshop
