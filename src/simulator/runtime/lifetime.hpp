#pragma once

#include <string>

#include "evidence/frame.hpp"

namespace casebook::simulator {

class Runtime;

/// Made when the library loads, and never destroyed.
Runtime& the_runtime();

/// Logs what the simulator lacks and exits with status 3. `frames` are the device's, if any.
[[noreturn]] void stop_unsupported(const std::string& what, evidence::Frames frames);
[[noreturn]] void stop_at_unsupported_call(const char* function);

}  // namespace casebook::simulator
