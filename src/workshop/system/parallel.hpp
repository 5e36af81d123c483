#pragma once

#include <cstddef>
#include <functional>

namespace casebook::workshop {

/// The processors that this process may use.
int available_cores();

/// Calls `task` with each index below `count`, in order, on up to `jobs` threads. After an
/// exception it begins no more, and throws that once the others have ended.
void for_each_in_parallel(std::size_t count, int jobs,
                          const std::function<void(std::size_t)>& task);

}  // namespace casebook::workshop
