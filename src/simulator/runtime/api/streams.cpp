#include <algorithm>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/graphs/graphs.hpp"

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

/// For a call that waits for the stream, or asks about its work.
StreamId awaited_stream(Runtime& runtime, cudaStream_t stream) {
  const StreamId id = runtime.graphs->captures.use_directly(stream);
  runtime.graphs->captures.refuse_unsafe_call();
  return id;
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
  return device_call([&](Runtime& runtime) {
    const StreamId id = runtime.streams.take(stream).id;
    runtime.graphs->captures.forget(id);
    runtime.timeline.remove_stream(id);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return device_call(
      [&](Runtime& runtime) { runtime.wait_for_stream(awaited_stream(runtime, stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    runtime.require_done(runtime.timeline.work_in(awaited_stream(runtime, stream)));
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

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return device_call([&](Runtime& runtime) {
    require(function != nullptr, "The callback is a null pointer.");
    Captures& captures = runtime.graphs->captures;
    const StreamId id = captures.use(stream);
    if (captures.takes_work(id)) return captures.add(id, cudaHostNodeParams{function, data});
    runtime.work.add_host_function(id, [=](int error) {
      if (error == cudaSuccess) function(data);
    });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(function != nullptr, "The callback is a null pointer.");
    require(flags == 0, "The flags must be 0.");
    runtime.work.add_host_function(runtime.graphs->captures.use_directly(stream), [=](int error) {
      function(stream, static_cast<cudaError_t>(error), data);
    });
  });
}
