#include <cstdint>
#include <memory>

#include "simulator/runtime/api_call.hpp"

using namespace casebook::simulator;

namespace {

void record_event(Runtime& runtime, cudaEvent_t handle, cudaStream_t stream) {
  Event& event = runtime.events.at(handle);
  const StreamId id = runtime.stream(stream).id;
  event.mark = runtime.timeline.mark(id);
  const auto time = event.nanoseconds = std::make_shared<std::uint64_t>(runtime.nanoseconds());
  if (!event.mark.empty() && (event.flags & cudaEventDisableTiming) == 0) {
    runtime.work.add(id, [&runtime, time](const StreamWork&) { *time = runtime.nanoseconds(); });
    runtime.events.at(handle).mark = runtime.timeline.mark(id);
  }
  runtime.events.at(handle).record = runtime.journal.note_event_record(Runtime::current_call, id);
}

/// `external` is the one flag that the call knows.
void require_no_flags(unsigned flags, unsigned external) {
  require(flags != external, "The flag is for a stream that is being captured.",
          cudaErrorIllegalState);
  require(flags == 0, "The flags are invalid.");
}

/// A copy, since a wait lets other threads record or destroy the event.
Event timed_event(Runtime& runtime, cudaEvent_t handle) {
  constexpr cudaError_t code = cudaErrorInvalidResourceHandle;
  const Event& event = runtime.events.at(handle);
  require((event.flags & cudaEventDisableTiming) == 0, "An event has its timing disabled.", code);
  require(event.nanoseconds != nullptr, "An event was never recorded.", code);
  return event;
}

}  // namespace

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return device_call([&](Runtime& runtime) { output(event) = runtime.events.add({}); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess),
            "The flags are invalid.");
    require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0,
            "cudaEventInterprocess needs cudaEventDisableTiming.");
    output(event) = runtime.events.add({.flags = flags});
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.events.take(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) { record_event(runtime, event, stream); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require_no_flags(flags, cudaEventRecordExternal);
    record_event(runtime, event, stream);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require_no_flags(flags, cudaEventWaitExternal);
    const StreamId id = runtime.stream(stream).id;
    const Event& awaited = runtime.events.at(event);
    runtime.timeline.wait(id, awaited.mark);
    runtime.journal.note_event_wait(Runtime::current_call, id, awaited.record, awaited.mark);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call(
      [&](Runtime& runtime) { runtime.wait_for(VectorClock(runtime.events.at(event).mark)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call(
      [&](Runtime& runtime) { runtime.require_done(VectorClock(runtime.events.at(event).mark)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](Runtime& runtime) {
    float& result = output(milliseconds);
    const Event last = timed_event(runtime, end);
    const Event first = timed_event(runtime, start);
    runtime.require_done(last.mark);
    // Programs wait for the end alone, also when the start is in another stream.
    runtime.work.run_unseen(first.mark);
    result = static_cast<float>(
        (static_cast<double>(*last.nanoseconds) - static_cast<double>(*first.nanoseconds)) / 1e6);
  });
}
