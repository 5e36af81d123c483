#include "simulator/runtime/streams/event_work.hpp"

#include <cstdint>
#include <memory>

namespace casebook::simulator {

void record_event(Runtime& runtime, cudaEvent_t handle, StreamId stream) {
  Event& event = runtime.events.at(handle);
  event.captured = nullptr;
  event.mark = runtime.timeline.mark(stream);
  const auto time = event.nanoseconds = std::make_shared<std::uint64_t>(runtime.nanoseconds());
  if (!event.mark.empty() && (event.flags & cudaEventDisableTiming) == 0) {
    runtime.work.add(stream,
                     [&runtime, time](const StreamWork&) { *time = runtime.nanoseconds(); });
    runtime.events.at(handle).mark = runtime.timeline.mark(stream);
  }
  runtime.events.at(handle).record =
      runtime.journal.note_event_record(Runtime::current_call, stream);
}

void wait_for_event(Runtime& runtime, cudaEvent_t handle, StreamId stream) {
  const Event& awaited = runtime.events.at(handle);
  runtime.timeline.wait(stream, awaited.mark);
  runtime.journal.note_event_wait(Runtime::current_call, stream, awaited.record, awaited.mark);
}

}  // namespace casebook::simulator
