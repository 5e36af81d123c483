#pragma once

#include <chrono>

namespace casebook::simulator {

/// Decides how long a query goes on saying "not ready": so long that a loop which gives up after
/// some tries is caught, and yet a loop that rests between its queries loses little time.
class Polling {
 public:
  /// Counts one more query by the calling thread. True once the work should finish.
  bool has_gone_on_long_enough();

 private:
  unsigned queries_ = 0;
  unsigned rests_ = 0;
  long sleeps_before_ = 0;
  std::chrono::microseconds processor_time_before_{};
};

}  // namespace casebook::simulator
