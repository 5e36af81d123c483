#pragma once

#include <string>
#include <vector>

#include "evidence/inspect/path.hpp"

namespace casebook::evidence::inspect {

/// What a reader must know of a recording before they trust it, as sentences.
std::vector<std::string> notices_of(const Recording& recording);

/// Why no step follows the last, as a sentence.
std::string ending_of(const Path& path);

/// "Round 3 of 8"
std::string round_text(const LoopRounds& rounds);

}  // namespace casebook::evidence::inspect
