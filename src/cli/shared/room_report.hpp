#pragma once

#include <cstddef>
#include <string>

#include "evidence/room/room.hpp"

// A class as text, so that a watcher can tell whether it has changed. No line is wider than
// `width`.
namespace casebook::cli {

/// The totals, the entries that cannot be read, and a row for each learner.
std::string learners_as_text(const evidence::Room& room, std::size_t width);
/// With `spoilers`, it says what part each line plays, and why each fix fails.
std::string tally_as_text(const evidence::CaseTally& tally, bool spoilers, std::size_t width);

}  // namespace casebook::cli
