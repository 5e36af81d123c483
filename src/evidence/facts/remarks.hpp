#pragma once

#include "evidence/frame.hpp"

// What the simulator notices in the user's code, and does not count as an error.
namespace casebook::evidence::facts {

/// An access that a flag orders only if its reader needs no fence.
struct UnfencedReader {
  Frame flag_read;
  Frame access;
};

}  // namespace casebook::evidence::facts
