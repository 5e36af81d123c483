#include "viewer/app/worker.hpp"

#include <utility>

namespace casebook::viewer {

Worker::Worker() : thread_([this](const std::stop_token& quit) { work(quit); }) {}

Worker::~Worker() { cancel(); }

void Worker::submit(Job job) {
  const std::lock_guard lock(mutex_);
  waiting_ = std::move(job);
  submitted_.notify_one();
}

void Worker::cancel() {
  const std::lock_guard lock(mutex_);
  waiting_ = nullptr;
  std::exchange(stop_, {}).request_stop();
}

void Worker::work(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, quit, [&] { return waiting_ != nullptr; })) {
    const Job job = std::exchange(waiting_, nullptr);
    const std::stop_token stop = stop_.get_token();
    lock.unlock();
    job(stop);
    lock.lock();
  }
}

}  // namespace casebook::viewer
