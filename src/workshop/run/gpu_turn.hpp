#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "workshop/system/descriptor.hpp"

namespace casebook::workshop {

/// Where programs wait for a GPU.
struct GpuQueue {
  std::filesystem::path file;
  /// Told whenever the wait changes, as in "waiting for the GPU: ada has it, 2 more ahead".
  std::function<void(const std::string&)> tell;
};

/// The sole use of the GPU, among all threads, processes and users, in the order in which they
/// asked. Many faulting programs under the sanitizer at once can hang a device. The turn and the
/// place in the queue are both locks of the kernel's, so neither outlives its process.
class GpuTurn {
 public:
  /// Waits. Throws Cancelled, and EnvironmentError if the file cannot be locked.
  GpuTurn(const GpuQueue& queue, const std::stop_token& stop);
  ~GpuTurn();
  GpuTurn(const GpuTurn&) = delete;
  GpuTurn& operator=(const GpuTurn&) = delete;

  bool told_of_a_wait() const { return !last_news_.empty(); }

 private:
  void wait_in_line(const GpuQueue& queue, const std::stop_token& stop);

  std::unique_lock<std::mutex> among_threads_;
  Descriptor file_;
  std::string last_news_;
  decltype(SIG_DFL) on_suspend_ = SIG_DFL;
};

}  // namespace casebook::workshop
