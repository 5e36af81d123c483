#pragma once

#include <ostream>

#include "evidence/inspect/debugger.hpp"
#include "evidence/inspect/why.hpp"

namespace casebook::evidence {

/// All of `inspect --json`: the steps of the debugger's thread, written one at a time.
void write_steps_json(std::ostream& out, const inspect::Debugger& debugger);
/// The same for a run in which no kernel ran.
void write_no_steps_json(std::ostream& out);

void write_story_json(std::ostream& out, const inspect::Story& story);

}  // namespace casebook::evidence
