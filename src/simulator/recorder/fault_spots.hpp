#pragma once

#include <optional>

#include "simulator/recorder/lines.hpp"

namespace casebook::simulator::recorder {

/// Whether the thread cannot go on after it.
bool stops_thread(const evidence::Finding& finding);

/// Finds the finding's threads in the recording, which had that many visits when it was reported.
/// None if neither is in the recorded block.
std::optional<rec::Fault> locate_fault(const rec::Recording& recording, Lines& lines,
                                       const evidence::Finding& finding, Id visits);

}  // namespace casebook::simulator::recorder
