#pragma once

#include "simulator/machine/address_space.hpp"

namespace casebook::simulator {

/// A system call does not fault on guarded memory: it fails. So from the first use on, the calls
/// that read and write buffers come to a handler, which opens the memory for them. Returns false if
/// the system does not allow that.
bool route_system_calls();

/// Only the calls with one buffer, which starts there. A device pointer among them is a finding.
bool route_calls_with_buffer_in(address_space::Window window);

}  // namespace casebook::simulator
