#pragma once

namespace casebook::simulator {

/// Sends the host's faults on CUDA's memory to the runtime, and checks the queued work of a program
/// that crashes. Other faults go to the program's own handlers. A later call takes the signals back
/// if the program has set handlers since.
void install_fault_handlers();

}  // namespace casebook::simulator
