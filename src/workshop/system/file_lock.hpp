#pragma once

#include <filesystem>
#include <stop_token>

#include "workshop/system/descriptor.hpp"

namespace casebook::workshop {

/// Keeps out other threads and processes while it lives. The kernel frees it even after kill -9.
/// Where locking is impossible, as on some network file systems, it does nothing.
class FileLock {
 public:
  /// Waits for the lock. Throws Cancelled.
  explicit FileLock(const std::filesystem::path& file, const std::stop_token& stop = {});

 private:
  Descriptor file_;
};

}  // namespace casebook::workshop
