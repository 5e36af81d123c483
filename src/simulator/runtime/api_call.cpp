#include "simulator/runtime/api_call.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "simulator/runtime/error_texts.hpp"
#include "simulator/runtime/host/signals.hpp"
#include "simulator/runtime/host/system_calls.hpp"
#include "simulator/runtime/lifetime.hpp"

[[gnu::tls_model("initial-exec")]] __thread bool casebook_default_stream_is_per_thread = false;

namespace casebook::simulator {
namespace {

facts::FailedCall facts_of(Runtime& runtime, const ApiFailure& failure) {
  facts::FailedCall call;
  const DeviceMemory& memory = runtime.machine.memory();
  for (const ApiFailure::Pointer& given : failure.pointers) {
    facts::FailedCall::Pointer pointer{given.role, given.address, given.span};
    const Allocation* const near = address_space::global.contains(pointer.address)
                                       ? memory.nearest(pointer.address)
                                       : memory.find(pointer.address);
    if (near != nullptr) pointer.nearest = Findings(runtime.reporter, true).object_of(*near);
    call.pointers.push_back(std::move(pointer));
  }
  return call;
}

void report_failure(Runtime& runtime, const ApiFailure& failure, const char* function) {
  RunTracing& reporter = runtime.tracing;
  if (!reporter.admit()) return;
  const ErrorTexts texts = error_texts(failure.code);
  const std::string call = written_name(function);
  evidence::Site site{.title = fmt::format("{} failed with {} (error {}): {}", call, texts.name,
                                           static_cast<int>(failure.code), texts.description),
                      .host_frames = reporter.host_frames(capture_host_stack()),
                      .api_error = evidence::ApiError{failure.code, texts.name, call}};
  if (!failure.reason.empty()) site.details = {failure.reason};
  // A call that only reveals a kernel's fault has no story of its own.
  if (runtime.settings.trace && failure.code != runtime.fault) {
    site.facts = std::make_shared<const evidence::TraceFacts>(
        evidence::TraceFacts{facts_of(runtime, failure)});
  }
  reporter.report_call({.kind = evidence::Kind::api_error,
                        .site = std::make_shared<const evidence::Site>(std::move(site))});
}

void begin_device_call(Runtime& runtime) {
  require(!StreamRunner::own_host_function, "A host function must not call CUDA.",
          cudaErrorNotPermitted);
  if (runtime.launches_block) return;
  const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  runtime.launches_block = blocking != nullptr && std::string_view(blocking) == "1";
  install_fault_handlers();
  route_calls_with_buffer_in(address_space::global);
}

cudaError_t run_body(Runtime& runtime, ApiBody body, const char* name, bool needs_device) {
  Runtime::current_call = name;
  try {
    if (needs_device) begin_device_call(runtime);
    body(runtime);
    return cudaSuccess;
  } catch (const ApiFailure& failure) {
    // For a query that is an answer, and comes with no reason.
    if (failure.code != cudaErrorNotReady || !failure.reason.empty())
      report_failure(runtime, failure, name);
    return failure.code;
  } catch (const std::exception&) {
    stop_at_exception(name, capture_host_stack());
  }
}

cudaError_t locked_call(ApiBody body, const char* name, bool needs_device) {
  Runtime& runtime = the_runtime();
  std::unique_lock lock(runtime.mutex);
  // Only the call that revealed the fault is a finding; the rest would bury it.
  const cudaError_t result = needs_device && runtime.fault_is_known
                                 ? runtime.fault
                                 : run_body(runtime, body, name, needs_device);
  casebook_default_stream_is_per_thread = false;
  if (result != cudaSuccess && result != cudaErrorNotReady) last_error() = result;
  runtime.host_watch.update();
  runtime.work.watch_for_idle_host();
  const std::string output = std::exchange(runtime.due_output, {});
  lock.unlock();
  if (!output.empty()) std::fwrite(output.data(), 1, output.size(), stdout);
  return result;
}

}  // namespace

std::string written_name(std::string_view function) {
  function.remove_prefix(function.find_first_not_of('_'));
  return std::string(function.substr(0, function.find('_')));
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t host_call(ApiBody body, const char* name) { return locked_call(body, name, false); }

cudaError_t device_call(ApiBody body, const char* name) { return locked_call(body, name, true); }

}  // namespace casebook::simulator
