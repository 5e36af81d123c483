#pragma once

#include <cstddef>
#include <functional>

namespace casebook::workshop {

/// The processors that this process may use.
int available_cores();

struct ParallelOptions {
  int jobs = 1;
  /// Told how many tasks are done, and of how many. Never on two threads at once.
  std::function<void(std::size_t, std::size_t)> progress;
};

/// Calls `task` with each index below `count`, in order, on up to `jobs` threads. After an
/// exception it begins no more, and throws that once the others have ended.
void for_each_in_parallel(std::size_t count, const ParallelOptions& options,
                          const std::function<void(std::size_t)>& task);

}  // namespace casebook::workshop
