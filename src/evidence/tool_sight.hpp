#pragma once

#include <optional>

#include "evidence/finding.hpp"
#include "evidence/run.hpp"

namespace casebook::evidence {

/// What memcheck reports only when it is asked to.
struct MemcheckOptions {
  bool leaks = true;         ///< --leak-check full
  bool stream_order = true;  ///< --track-stream-ordered-races
};

/// A finding of the simulator as that tool of Compute Sanitizer would report it, without what only
/// the simulator knows. None if the tool is blind to it, as `Tool::none` is to all.
std::optional<Finding> as_seen_by(Tool tool, const Finding& simulated,
                                  MemcheckOptions options = {});

/// Compute Sanitizer notes a program that failed, so that its run is not clean. This does the same
/// for a run that has no such log, unless something else says so or the run was partial.
void note_failed_program(Run& run);

}  // namespace casebook::evidence
