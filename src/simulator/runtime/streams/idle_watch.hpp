#pragma once

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace casebook::simulator {

/// Notices that the host waits without a CUDA call, as for a host function's signal. It goes by
/// what the host does and not by the clock, so that a busy machine changes no result.
class IdleWatch {
 public:
  /// How long the thread that last used the streams may sleep, and the process may compute.
  struct Patience {
    std::chrono::milliseconds asleep;
    std::chrono::milliseconds busy;
  };

  /// Both functions are called under the lock, from a thread of its own. With no patience given, it
  /// rests until wake().
  IdleWatch(std::recursive_mutex& mutex, std::function<std::optional<Patience>()> patience,
            std::function<void()> on_idle)
      : mutex_(mutex), patience_(std::move(patience)), on_idle_(std::move(on_idle)) {}

  // Under the lock.
  void note_activity();
  void wake();

 private:
  [[noreturn]] void watch();

  std::recursive_mutex& mutex_;
  std::function<std::optional<Patience>()> patience_;
  std::function<void()> on_idle_;
  std::condition_variable_any woken_;
  bool has_thread_ = false;
  std::uint64_t activity_ = 0;
  pid_t active_thread_ = 0;
};

}  // namespace casebook::simulator
