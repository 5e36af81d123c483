#pragma once

namespace casebook::simulator {

/// A system call does not fault on guarded memory: it fails. So from the first use on, the calls
/// that read and write buffers come to a handler, which opens the memory for them. Returns false if
/// the system does not allow that.
bool route_system_calls();

}  // namespace casebook::simulator
