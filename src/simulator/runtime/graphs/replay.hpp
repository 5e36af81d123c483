#pragma once

#include "simulator/runtime/graphs/executable.hpp"

namespace casebook::simulator {

/// Queues each step as ordinary work, ordered only by its edges, by what the stream holds, and by
/// the graph's last launch. The calling thread's stack is dead below `live_stack`. Throws
/// ApiFailure.
void replay(Runtime& runtime, Executable& executable, StreamId stream, const void* live_stack);

}  // namespace casebook::simulator
