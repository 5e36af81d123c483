#include "simulator/runtime/lifetime.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <new>

#include "simulator/checks/places.hpp"
#include "simulator/checks/schedule_relevance.hpp"
#include "simulator/runtime/binary_libraries.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/runtime.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

// The linker sends this library's registrations of static destructors here. None may run, since
// the program's own static destructors can call CUDA after them.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

namespace casebook::simulator {
namespace {

constexpr int bad_usage_status = 2;
constexpr int not_judged_status = 3;

pid_t first_process = 0;

[[noreturn]] void stop_program(const char* message, int status) {
  std::fflush(nullptr);
  std::fprintf(stderr, "casebook simulator: %s\n", message);
  _exit(status);
}

// Runs before the static initialisers of the parts that were compiled for AVX2.
[[gnu::constructor(101)]] void check_processor() {
#if CASEBOOK_AVX2
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    stop_program("this build needs a processor with AVX2; build it with -DCASEBOOK_AVX2=OFF",
                 not_judged_status);
  }
#endif
}

// Even a program that makes no CUDA call gets a whole log.
[[gnu::constructor]] void start_log() {
  first_process = getpid();
  report_binary_libraries(the_runtime().reporter);
}

// A library's destructor functions run after those of the program that uses it.
[[gnu::destructor]] void finish_log() {
  if (!is_first_process()) return;
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  runtime.work.finish();
  runtime.recording.save();
  if (const auto request = runtime.filter.unmet_request()) {
    runtime.reporter.report_bad_request(*request);
    stop_program(("cannot run " + *request).c_str(), bad_usage_status);
  }
  report_binary_libraries(runtime.reporter);
  runtime.graphs->memory.release_unused();
  runtime.machine.notify(&Observer::on_shutdown, runtime.machine.memory());
  runtime.reporter.write_summary(schedule_can_matter(runtime.machine));
}

Runtime* make_runtime() {
  try {
    return new Runtime(Settings::from_environment());
  } catch (const InputError& error) {
    stop_program(error.what(), bad_usage_status);
  } catch (const std::exception& error) {
    stop_program(error.what(), not_judged_status);
  }
}

}  // namespace

Runtime& the_runtime() {
  static Runtime* const runtime = make_runtime();
  return *runtime;
}

bool is_first_process() { return getpid() == first_process; }

void stop_unsupported(const std::string& what, evidence::Frames frames) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  // What is still queued may have a bug that comes first.
  if (is_first_process() && !StreamRunner::runs_device_work) runtime.work.finish();
  const evidence::Frames host = runtime.reporter.host_frames(capture_host_stack());
  frames.insert(frames.end(), host.begin(), host.end());
  const evidence::Frame* own = program_judge().user_frame(frames);
  const evidence::Frame where = own != nullptr ? *own : evidence::Frame{};
  runtime.reporter.report_unsupported(what, where);
  if (is_first_process()) runtime.recording.save();

  std::string message = "unsupported: " + what;
  if (where.line != 0) message += fmt::format(", at {}:{}", where.file, where.line);
  stop_program(printable_line(message).c_str(), not_judged_status);
}

void stop_at_unsupported_call(const char* function) { stop_unsupported(function, {}); }

void stop_at_exception(const char* function, const HostStack& stack) {
  const evidence::Frames host = the_runtime().reporter.host_frames(stack);
  try {
    throw;
  } catch (Unsupported& unsupported) {
    unsupported.frames.insert(unsupported.frames.end(), host.begin(), host.end());
    stop_unsupported(unsupported.what(), unsupported.frames);
  } catch (const std::bad_alloc&) {
    stop_unsupported(fmt::format("more memory than this machine has, in {}", function), host);
  } catch (const std::exception& error) {
    stop_unsupported(fmt::format("{} ({})", function, error.what()), host);
  }
}

}  // namespace casebook::simulator
