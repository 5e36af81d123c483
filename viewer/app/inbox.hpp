#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

namespace casebook::viewer {

/// How other threads hand work to the window's thread, which alone touches the content.
class Inbox {
 public:
  using Message = std::function<void()>;

  void post(Message message);
  /// A job's message, which is dropped if the job has been cancelled by then.
  void post(const std::stop_token& stop, Message message);
  /// Called after each post, on the poster's thread. Clear it before its window goes.
  void set_wake(std::function<void()> wake);

  /// Runs the messages that have arrived. Returns whether there were any.
  bool deliver();
  /// Returns false if none arrived in time.
  bool wait_for(std::chrono::milliseconds patience);

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Message> messages_;
  std::function<void()> wake_;
};

}  // namespace casebook::viewer
