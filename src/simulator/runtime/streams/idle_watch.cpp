#include "simulator/runtime/streams/idle_watch.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <string>
#include <thread>

#include "simulator/runtime/host_threads.hpp"

namespace casebook::simulator {
namespace {

constexpr std::chrono::milliseconds look_interval{1};

thread_local bool is_watching_thread = false;

/// A thread that has ended counts too. One that waits for a processor or the disk does not.
bool is_asleep(pid_t thread) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/self/task/{}/stat", thread)), status);
  const std::size_t name_end = status.rfind(") ");
  return name_end == std::string::npos || status[name_end + 2] == 'S';
}

std::chrono::milliseconds processor_time() {
  return std::chrono::milliseconds(std::clock() / (CLOCKS_PER_SEC / 1000));
}

}  // namespace

void IdleWatch::note_activity() {
  if (is_watching_thread) return;
  thread_local const pid_t own_id = gettid();
  ++activity_;
  active_thread_ = own_id;
}

void IdleWatch::wake() {
  if (!std::exchange(has_thread_, true)) std::thread(&IdleWatch::watch, this).detach();
  woken_.notify_one();
}

void IdleWatch::watch() {
  is_watching_thread = true;
  pthread_setname_np(pthread_self(), own_thread_name);
  std::uint64_t known_activity = 0;
  std::chrono::milliseconds asleep{};
  std::chrono::milliseconds busy_since{};
  std::unique_lock lock(mutex_);
  while (true) {
    woken_.wait(lock, [&] { return patience_().has_value(); });
    const pid_t thread = active_thread_;
    lock.unlock();
    std::this_thread::sleep_for(look_interval);
    asleep = is_asleep(thread) ? asleep + look_interval : std::chrono::milliseconds{};
    lock.lock();

    const std::optional<Patience> patience = patience_();
    if (std::exchange(known_activity, activity_) != activity_) {
      asleep = {};
      busy_since = processor_time();
    } else if (patience &&
               (asleep >= patience->asleep || processor_time() - busy_since >= patience->busy)) {
      on_idle_();
    }
  }
}

}  // namespace casebook::simulator
