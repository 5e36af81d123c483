#pragma once

#include "simulator/runtime/runtime.hpp"

// What an event does in a stream that is not being captured, or in the replay of a graph.
namespace casebook::simulator {

void record_event(Runtime& runtime, cudaEvent_t handle, StreamId stream);
void wait_for_event(Runtime& runtime, cudaEvent_t handle, StreamId stream);

}  // namespace casebook::simulator
