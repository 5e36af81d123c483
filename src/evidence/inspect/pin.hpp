#pragma once

#include "evidence/inspect/debugger.hpp"
#include "evidence/pack/notes.hpp"

namespace casebook::evidence::inspect {

/// The step in focus as one for the notes, with no text yet: its line, its thread, and the values
/// that the line names, reads and sets. Throws InputError if the pack lacks that line.
Notes::Step pinned_step(const Debugger& debugger);

}  // namespace casebook::evidence::inspect
