#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/streams/event_work.hpp"

using namespace casebook::simulator;

namespace {

/// Whether the call is to become a node of its own. `external` is the one flag that it knows.
bool is_external(unsigned flags, unsigned external, bool is_captured) {
  require(flags == 0 || flags == external, "The flags are invalid.");
  require(flags == 0 || is_captured, "The flag is for a stream that is being captured.",
          cudaErrorIllegalState);
  return flags == external;
}

void record_or_capture(Runtime& runtime, cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  Captures& captures = runtime.graphs->captures;
  Event& event = runtime.events.at(handle);
  const StreamId id = captures.use(stream);
  const bool is_captured = captures.takes_work(id);
  if (is_external(flags, cudaEventRecordExternal, is_captured)) {
    captures.add(id, EventRecord{handle});
  } else if (is_captured) {
    event.captured = captures.point(id);
  } else {
    record_event(runtime, handle, id);
  }
}

/// For a call that waits for the event, or asks about it.
VectorClock awaited_mark(Runtime& runtime, cudaEvent_t handle) {
  const Event& event = runtime.events.at(handle);
  Captures::refuse_captured(event, true);
  runtime.graphs->captures.refuse_unsafe_call();
  return event.mark;
}

/// A copy, since a wait lets other threads record or destroy the event.
Event timed_event(Runtime& runtime, cudaEvent_t handle) {
  constexpr cudaError_t code = cudaErrorInvalidResourceHandle;
  const Event& event = runtime.events.at(handle);
  Captures::refuse_captured(event, false);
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
  return device_call([&](Runtime& runtime) { record_or_capture(runtime, event, stream, 0); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return device_call([&](Runtime& runtime) { record_or_capture(runtime, event, stream, flags); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    Captures& captures = runtime.graphs->captures;
    const StreamId id = captures.use(stream);
    const Event& awaited = runtime.events.at(event);
    const bool is_captured = captures.takes_work(id);
    if (is_external(flags, cudaEventWaitExternal, is_captured)) {
      captures.add(id, EventWait{event});
    } else if (is_captured || awaited.captured != nullptr) {
      captures.wait(stream, awaited);
    } else {
      wait_for_event(runtime, event, id);
    }
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.wait_for(awaited_mark(runtime, event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.require_done(awaited_mark(runtime, event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](Runtime& runtime) {
    float& result = output(milliseconds);
    const Event last = timed_event(runtime, end);
    const Event first = timed_event(runtime, start);
    runtime.require_done(
        last.mark, "The host has not waited for the second event, as cudaEventSynchronize would.");
    // Programs wait for the end alone, also when the start is in another stream.
    runtime.work.run_unseen(first.mark);
    result = static_cast<float>(
        (static_cast<double>(*last.nanoseconds) - static_cast<double>(*first.nanoseconds)) / 1e6);
  });
}
