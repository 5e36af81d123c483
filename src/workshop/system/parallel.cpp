#include "workshop/system/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace casebook::workshop {

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void for_each_in_parallel(std::size_t count, const ParallelOptions& options,
                          const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        task(index);
        const std::lock_guard lock(mutex);
        if (options.progress) options.progress(++done, count);
      }
    } catch (...) {
      next = count;
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::jthread> workers(std::min<std::size_t>(count, std::max(options.jobs, 1)));
  for (std::jthread& worker : workers) worker = std::jthread(work);
  workers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace casebook::workshop
