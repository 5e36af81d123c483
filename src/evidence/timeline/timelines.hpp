#pragma once

#include <functional>
#include <optional>

#include "evidence/frame.hpp"
#include "evidence/recording/recording.hpp"
#include "evidence/recording/stored.hpp"
#include "evidence/timeline/picture.hpp"
#include "evidence/walkthrough/source_view.hpp"

// A recording's two timelines. Their size does not grow with the recording's.
namespace casebook::evidence {

struct TimelineOptions {
  /// Without it, a timeline shows what happened, but not what is missing or why that is wrong.
  bool with_answer = true;
  /// How a line is shown, if not under its own file's name and number.
  std::function<Place(const Frame&)> place_of;
};

/// None if the block met no barrier and has no race or fault of synchronisation.
std::optional<TimelinePicture> warp_timeline(const recording::Recording& recording,
                                             const TimelineOptions& options = {},
                                             std::optional<recording::Spot> here = std::nullopt);

/// `here` is a launch. None if the recording has no operation.
std::optional<TimelinePicture> stream_timeline(const recording::Recording& recording,
                                               const TimelineOptions& options = {},
                                               std::optional<recording::Id> here = std::nullopt);

/// The one that bears on the finding, if either does. The recording is unpacked only for a finding
/// of such a kind, and throws InputError then if it is damaged.
std::optional<TimelinePicture> timeline_of(const Finding& finding, const recording::Stored& stored,
                                           const TimelineOptions& options);

}  // namespace casebook::evidence
