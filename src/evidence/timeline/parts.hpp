#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "evidence/timeline/timelines.hpp"

// For the files of this folder: what both timelines need.
namespace casebook::evidence::timeline {

using Ink = TimelinePicture::Ink;
using Cell = TimelinePicture::Cell;
using Stroke = TimelinePicture::Stroke;
using Box = TimelinePicture::Box;

/// A recording, and how it is to be told.
struct Telling {
  const recording::Recording& recorded;
  const TimelineOptions& options;

  Place place(recording::Line line) const;
  /// " at broken.cu:38", or nothing.
  std::string at(recording::Line line) const;
};

/// Positions from `begin` to before `end`, in rising order: every anchor, and up to `most` in all
/// of those nearest to one.
std::vector<std::size_t> around(std::span<const std::size_t> anchors, std::size_t begin,
                                std::size_t end, std::size_t most);

int width_of(std::string_view text);
/// Odd, so that a box has a middle cell for a stroke to meet.
int box_width(std::span<const std::string> lines);

}  // namespace casebook::evidence::timeline
