#pragma once

#include <optional>

#include "evidence/grouping.hpp"
#include "evidence/walkthrough/source_pane.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {

/// Tells the groups of one run.
class ErrorViews {
 public:
  ErrorViews(const Subject& subject, const SourcePane& pane, const Run& run);

  ErrorView view(const Group& group) const;

  /// The simulator records it; otherwise the program must have printed it.
  std::optional<LaunchShape> launch(const Finding* finding) const;

  FrameView frame_view(const Frame& frame, FrameRole role) const;

 private:
  std::string headline(const Finding& finding, const Place& place) const;
  std::vector<Card> cards(const Finding& finding, std::size_t count) const;
  std::vector<Card> race_cards(const Finding& finding) const;
  std::vector<Mark> marks(const Finding& finding, const Place& place) const;
  std::vector<Stack> stacks(const Finding& finding) const;
  Place place_of(const Frames& frames) const;

  const Subject& subject_;
  const SourcePane& pane_;
  const Run& run_;
  FrameJudge judge_;
  std::optional<LaunchShape> printed_launch_;
};

}  // namespace casebook::evidence
