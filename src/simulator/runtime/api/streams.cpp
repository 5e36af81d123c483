#include <algorithm>
#include <functional>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"

using namespace casebook::simulator;

namespace {

cudaError_t create_stream(const char* call, cudaStream_t* stream, unsigned flags, int priority) {
  return device_call(
      [&](Runtime& runtime) {
        require(flags <= cudaStreamNonBlocking, "The flags are invalid.");
        cudaStream_t& result = output(stream);
        result =
            runtime.streams.add({runtime.timeline.add_stream(flags == cudaStreamDefault), flags,
                                 std::clamp(priority, device_model::greatest_stream_priority, 0)});
      },
      call);
}

cudaError_t call_back(const char* call, cudaStream_t stream, bool is_given, unsigned flags,
                      const std::function<void(int error)>& callback) {
  return device_call(
      [&](Runtime& runtime) {
        require(is_given, "The callback is a null pointer.");
        require(flags == 0, "The flags must be 0.");
        runtime.work.add_host_function(runtime.stream(stream).id, callback);
      },
      call);
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return device_call(
      [&](Runtime& runtime) { runtime.timeline.remove_stream(runtime.streams.take(stream).id); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) { runtime.wait_for_stream(runtime.stream(stream).id); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    runtime.require_done(runtime.timeline.work_in(runtime.stream(stream).id));
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return device_call([&](Runtime& runtime) { output(flags) = runtime.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return device_call([&](Runtime& runtime) { output(priority) = runtime.stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return device_call([&](Runtime& runtime) { output(id) = runtime.stream(stream).id; });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return device_call([&](Runtime& runtime) {
    runtime.stream(stream);
    output(device) = 0;
  });
}
#endif

// Libraries ask this before they synchronise. Beginning a capture is unsupported.
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return device_call([&](Runtime& runtime) {
    runtime.stream(stream);
    output(status) = cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_back(__func__, stream, function != nullptr, 0, [=](int error) {
    if (error == cudaSuccess) function(data);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return call_back(__func__, stream, function != nullptr, flags,
                   [=](int error) { function(stream, static_cast<cudaError_t>(error), data); });
}
