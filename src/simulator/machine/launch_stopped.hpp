#pragma once

#include "simulator/machine/launch.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// Unwinds from a fault to Machine::run, after the observers have been told.
struct LaunchStopped {
  Outcome outcome;
};

/// Tells the observers, and ends the launch.
[[noreturn]] void abort_launch(const Abort& abort);

}  // namespace casebook::simulator
