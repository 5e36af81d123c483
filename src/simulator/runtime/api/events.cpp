#include "simulator/runtime/api_call.hpp"

using namespace casebook::simulator;

namespace {

void record_event(Runtime& runtime, cudaEvent_t handle, cudaStream_t stream) {
  Event& event = runtime.events.at(handle);
  event.mark = runtime.timeline.mark(runtime.stream(stream).id);
  event.nanoseconds = runtime.nanoseconds();
}

/// `external` is the one flag that the call knows.
void require_no_flags(unsigned flags, unsigned external) {
  require(flags != external, "The flag is for a stream that is being captured.",
          cudaErrorIllegalState);
  require(flags == 0, "The flags are invalid.");
}

double milliseconds_at(const Event& event) {
  constexpr cudaError_t code = cudaErrorInvalidResourceHandle;
  require((event.flags & cudaEventDisableTiming) == 0, "An event has its timing disabled.", code);
  if (!event.nanoseconds) throw ApiFailure{code, "An event was never recorded."};
  return static_cast<double>(*event.nanoseconds) / 1e6;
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
    runtime.timeline.wait(runtime.stream(stream).id, runtime.events.at(event).mark);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.wait_for(runtime.events.at(event).mark); });
}

// Work is always done by now, and a host that learns so has waited for it.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.wait_for(runtime.events.at(event).mark); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](Runtime& runtime) {
    output(milliseconds) = static_cast<float>(milliseconds_at(runtime.events.at(end)) -
                                              milliseconds_at(runtime.events.at(start)));
  });
}
