#pragma once

#include <cstdint>
#include <map>

#include "simulator/machine/fast_path/launch_memory.hpp"
#include "simulator/machine/fast_path/plan.hpp"

namespace casebook::simulator::fast_path {

/// Runs a launch a whole block at a time, and shows as it goes that no check would find anything.
/// It never reports: at the first doubt it takes its writes back, and the machine runs the launch.
class FastPath {
 public:
  /// Returns whether the launch has run. If not, nothing has changed.
  bool try_to_run(Machine& machine, const Launch& launch);

 private:
  struct Kernel {
    Plan plan;
    // After each failure in a row, it is left to the machine for longer.
    std::uint32_t launches_to_skip = 0;
    std::uint32_t next_pause = 1;
  };
  enum class Result : std::uint8_t { done, given_up, to_start_over };

  Result attempt(Machine& machine, const Launch& launch, Plan& plan);

  std::map<const Function*, Kernel> kernels_;
  Supplies supplies_;
};

}  // namespace casebook::simulator::fast_path
