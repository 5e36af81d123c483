#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "evidence/room/room.hpp"
#include "workshop/class/bundle.hpp"
#include "workshop/class/journal.hpp"

namespace casebook::workshop {

/// What one entry of a class says.
struct LearnerRecord {
  Summary summary;
  std::vector<Deed> journal;
};

/// How they stand with their case in hand. Names are left to the caller: theirs, the case's short
/// one, and the title in place of a tempting fix's name.
evidence::RoomLearner standing_of(const LearnerRecord& record, int difficulty, Moment now);

}  // namespace casebook::workshop
