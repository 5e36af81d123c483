#pragma once

#include <string>

#include "evidence/frame.hpp"
#include "simulator/machine/device_memory.hpp"

namespace casebook::simulator {

class Runtime;

/// Made when the library loads, and never destroyed.
Runtime& the_runtime();

/// A child of fork has a runtime too, but the log is not its own.
bool is_first_process();

/// Logs what the simulator lacks and exits with status 3. `frames` are the device's, if any.
[[noreturn]] void stop_unsupported(const std::string& what, evidence::Frames frames);
[[noreturn]] void stop_at_unsupported_call(const char* function);
/// The same for the exception that is being handled, in the work of that call.
[[noreturn]] void stop_at_exception(const char* function, const HostStack& stack);

}  // namespace casebook::simulator
