#include "cli/shared/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <thread>

#include "cli/shared/exit_code.hpp"
#include "support/error.hpp"
#include "workshop/system/environment.hpp"

namespace casebook::cli {
namespace {

std::stop_token stop_on_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup, a hang-up is to be ignored.
    if (signal != SIGHUP || std::signal(signal, SIG_IGN) != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::stop_source source;
  std::thread([signals, source]() mutable {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    sigwait(&signals, &signal);  // A second one does not wait for the tidying.
    std::_Exit(exit_code::interrupted);
  }).detach();
  return source.get_token();
}

/// A job of many runs waits many times. Only one thread of a process waits at once.
void note_wait(const std::string& news) {
  static std::chrono::steady_clock::time_point quiet_until;
  const auto now = std::chrono::steady_clock::now();
  if (now < quiet_until) return;
  quiet_until = now + std::chrono::seconds(30);
  if (Palette::for_stream(stderr).enabled) std::fputs("\r\x1b[K", stderr);
  warn(news);
}

}  // namespace

std::stop_token interruption() {
  static const std::stop_token token = stop_on_signals();
  return token;
}

workshop::JobOptions job_for(const RunFlags& flags, StatusLine* status) {
  workshop::JobOptions job{.backend = flags.backend, .stop = interruption()};
  if (flags.timeout_seconds) job.timeout = std::chrono::seconds(*flags.timeout_seconds);
  job.memory_mib = flags.memory_mib;
  if (status == nullptr) {
    job.waiting = note_wait;
    return job;
  }
  job.progress = [status](const std::string& step) { status->show(step); };
  job.headway = [status](const std::string& news) { status->update(news); };
  return job;
}

bool can_ask() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

bool user_agrees(std::string_view question) {
  fmt::print(stderr, "{} [y/N] ", question);
  std::string answer;
  std::getline(std::cin, answer);
  return answer.starts_with('y') || answer.starts_with('Y');
}

void offer_toolkit(const workshop::Installation& installation) {
  if (installation.checkout.empty() || workshop::find_nvcc()) return;
  const auto launcher = workshop::find_program(installation.checkout / "casebook");
  if (!launcher || !can_ask()) return;
  if (user_agrees("A check needs nvcc, also with no GPU. Get it from conda-forge now?")) {
    hand_over_to({*launcher, "setup", "--conda"});
  }
}

void hand_over_to(workshop::Arguments arguments) {
  std::fflush(stdout);
  execv(arguments.at(0).c_str(), workshop::pointers_to(arguments).data());
  throw EnvironmentError(fmt::format("cannot run {}: {}", arguments[0], std::strerror(errno)));
}

}  // namespace casebook::cli
