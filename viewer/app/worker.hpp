#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace casebook::viewer {

/// A thread for one kind of slow job, of which only the newest matters. No call but the destructor
/// waits for it.
class Worker {
 public:
  /// It must not throw.
  using Job = std::function<void(const std::stop_token&)>;

  Worker();
  ~Worker();

  /// Runs after the job in hand, in place of any that has not begun.
  void submit(Job job);
  /// Asks every job submitted so far to stop.
  void cancel();

 private:
  void work(const std::stop_token& quit);

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  Job waiting_;
  std::stop_source stop_;
  std::jthread thread_;  ///< last, so that it ends before the rest goes
};

}  // namespace casebook::viewer
