#pragma once

namespace casebook::simulator {

/// The name of each thread that the simulator starts for its own ends.
inline constexpr const char* own_thread_name = "casebook-watch";

/// Whether a thread besides the calling one can run the program's code.
bool program_has_another_thread();

}  // namespace casebook::simulator
