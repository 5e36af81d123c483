#pragma once

#include "simulator/machine/launch.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// Unwinds from a fault to Machine::run, after the observers have been told.
struct LaunchStopped {
  Outcome outcome;
  LaneMask faulted = 0;   ///< of the running strand
  LaneMask unserved = 0;  ///< other lanes, for which the instruction has yet to be executed
};

Outcome outcome_of(Abort::Cause cause);

/// Tells the observers, and ends the launch.
[[noreturn]] void abort_launch(const Abort& abort);

}  // namespace casebook::simulator
