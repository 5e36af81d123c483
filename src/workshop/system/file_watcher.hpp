#pragma once

#include <filesystem>
#include <functional>
#include <thread>
#include <vector>

namespace casebook::workshop {

/// Calls back on a thread of its own after each save, for as long as it lives. It watches names,
/// not inodes, so it survives editors that save by rename. A burst of writes gives one call.
class FileWatcher {
 public:
  /// A folder stands for all that is directly in it, and may itself be replaced.
  /// Throws EnvironmentError if the system has no watches left.
  FileWatcher(const std::vector<std::filesystem::path>& paths, std::function<void()> on_change);

 private:
  std::jthread thread_;
};

}  // namespace casebook::workshop
