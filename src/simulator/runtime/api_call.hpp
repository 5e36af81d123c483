#pragma once

#include <string>
#include <string_view>

#include "simulator/runtime/runtime.hpp"

/// Set for the length of one call by the entry points of `--default-stream per-thread`.
extern "C" [[gnu::tls_model("initial-exec")]] __thread bool casebook_default_stream_is_per_thread;

namespace casebook::simulator {

/// As the programmer wrote it: without the `_v2` of the headers' macros or the `__` of <<< >>>.
std::string written_name(std::string_view function);

/// What cudaGetLastError returns on this thread.
cudaError_t& last_error();

/// The body of an API function: a reference to a callable that takes the Runtime.
class ApiBody {
 public:
  template <typename Callable>
  ApiBody(const Callable& callable)
      : callable_(&callable), invoke_([](const void* erased, Runtime& runtime) {
          (*static_cast<const Callable*>(erased))(runtime);
        }) {}

  void operator()(Runtime& runtime) const { invoke_(callable_, runtime); }

 private:
  const void* callable_;
  void (*invoke_)(const void*, Runtime&);
};

/// Runs the body under the runtime's lock. An ApiFailure becomes a finding, the last error and the
/// result; Unsupported ends the program.
cudaError_t host_call(ApiBody body, const char* name = __builtin_FUNCTION());

/// The same for a call that needs a working device: it fails once a kernel is known to have
/// faulted.
cudaError_t device_call(ApiBody body, const char* name = __builtin_FUNCTION());

inline void require_device(int device) {
  require(device == 0, "The simulator has one device, number 0.", cudaErrorInvalidDevice);
}

}  // namespace casebook::simulator
