#include "simulator/runtime/api_call.hpp"

#include <fmt/format.h>

#include <new>
#include <string_view>

#include "simulator/runtime/error_texts.hpp"
#include "simulator/runtime/lifetime.hpp"

[[gnu::tls_model("initial-exec")]] __thread bool casebook_default_stream_is_per_thread = false;

namespace casebook::simulator {
namespace {

/// As the programmer wrote it: without the `_v2` of the headers' macros or the `__` of <<< >>>.
std::string written_name(std::string_view function) {
  function.remove_prefix(function.find_first_not_of('_'));
  return std::string(function.substr(0, function.find('_')));
}

void report_failure(Reporter& reporter, const ApiFailure& failure, const char* function) {
  if (!reporter.admit()) return;
  const ErrorTexts texts = error_texts(failure.code);
  const std::string call = written_name(function);
  evidence::Site site{.title = fmt::format("{} failed with {} (error {}): {}", call, texts.name,
                                           static_cast<int>(failure.code), texts.description),
                      .host_frames = reporter.host_frames(capture_host_stack()),
                      .api_error = evidence::ApiError{failure.code, texts.name, call}};
  if (!failure.reason.empty()) site.details = {failure.reason};
  reporter.report({.kind = evidence::Kind::api_error,
                   .site = std::make_shared<const evidence::Site>(std::move(site))});
}

cudaError_t run_body(Runtime& runtime, ApiBody body, const char* name) {
  runtime.current_call = name;
  try {
    body(runtime);
    return cudaSuccess;
  } catch (const ApiFailure& failure) {
    report_failure(runtime.reporter, failure, name);
    return failure.code;
  } catch (const Unsupported& unsupported) {
    stop_unsupported(unsupported.what(), unsupported.frames);
  } catch (const std::bad_alloc&) {
    stop_unsupported(fmt::format("more memory than this machine has, in {}", name), {});
  } catch (const std::exception& error) {
    stop_unsupported(fmt::format("{} ({})", written_name(name), error.what()), {});
  }
}

cudaError_t locked_call(ApiBody body, const char* name, bool needs_device) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  // Only the call that revealed the fault is a finding; the rest would bury it.
  const cudaError_t result =
      needs_device && runtime.fault_is_known ? runtime.fault : run_body(runtime, body, name);
  casebook_default_stream_is_per_thread = false;
  if (result != cudaSuccess) last_error() = result;
  return result;
}

}  // namespace

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t host_call(ApiBody body, const char* name) { return locked_call(body, name, false); }

cudaError_t device_call(ApiBody body, const char* name) { return locked_call(body, name, true); }

}  // namespace casebook::simulator
