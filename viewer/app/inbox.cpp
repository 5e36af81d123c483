#include "viewer/app/inbox.hpp"

namespace casebook::viewer {

void Inbox::post(Message message) {
  const std::lock_guard lock(mutex_);
  messages_.push_back(std::move(message));
  arrived_.notify_all();
  if (wake_) wake_();
}

void Inbox::post(const std::stop_token& stop, Message message) {
  post([stop, message = std::move(message)] {
    if (!stop.stop_requested()) message();
  });
}

void Inbox::set_wake(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  wake_ = std::move(wake);
}

bool Inbox::deliver() {
  std::vector<Message> arrived;
  {
    const std::lock_guard lock(mutex_);
    arrived.swap(messages_);
  }
  for (const Message& message : arrived) message();
  return !arrived.empty();
}

bool Inbox::wait_for(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return arrived_.wait_for(lock, patience, [&] { return !messages_.empty(); });
}

}  // namespace casebook::viewer
