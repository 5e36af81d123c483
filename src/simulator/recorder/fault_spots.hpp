#pragma once

#include <optional>

#include "simulator/recorder/lines.hpp"

namespace casebook::simulator::recorder {

struct NotedFinding {
  evidence::Finding finding;
  Id visits = 0;          ///< it is in none after so many
  bool is_fatal = false;  ///< its thread has stopped there
};

/// Finds the finding's threads in the recording. None if neither is in the recorded block.
std::optional<rec::Fault> locate_fault(const rec::Recording& recording, Lines& lines,
                                       const NotedFinding& noted);

/// A finding at a barrier names one thread. This adds a fault for each that waited there with it.
void add_fellows_at_barriers(rec::Recording& recording);

}  // namespace casebook::simulator::recorder
