#pragma once

#include <optional>
#include <stop_token>
#include <string_view>

#include "cli/shared/console.hpp"
#include "workshop/judge/bench.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::cli {

/// The flags of whatever runs CUDA code.
struct RunFlags {
  std::optional<evidence::Backend> backend;
  std::optional<int> timeout_seconds;
  std::optional<int> memory_mib;
  int jobs = workshop::available_cores();
};

/// From the first call on, Ctrl-C, SIGTERM and SIGHUP stop this token and not the process, so that
/// a job can tidy up. Make that call before any thread starts.
std::stop_token interruption();

/// A job that Ctrl-C stops, and whose steps show in `status`, if there is one.
workshop::JobOptions job_for(const RunFlags& flags, StatusLine* status);

/// Whether someone is there to answer a question.
bool can_ask();
/// Anything but a yes is a no.
bool user_agrees(std::string_view question);

/// With no nvcc, in a checkout and on a terminal: asks whether to get the toolkit, and if so hands
/// over to the launcher for good. Else it returns.
void offer_toolkit(const workshop::Installation& installation);

/// Replaces this process. Throws EnvironmentError if it cannot.
[[noreturn]] void hand_over_to(workshop::Arguments arguments);

}  // namespace casebook::cli
