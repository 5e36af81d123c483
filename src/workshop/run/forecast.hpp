#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "evidence/simulator_progress.hpp"

namespace casebook::workshop {

/// Words a simulated run's progress, with the time that is left: of its launch, at the pace of the
/// blocks so far, or of the time limit if that comes first or there is no pace yet.
class Forecast {
 public:
  explicit Forecast(std::chrono::seconds limit) : limit_(limit) {}

  /// "launch 2 (walk): 3 of 8 blocks done; about 40 s left"
  std::string words_for(evidence::SimulatorProgress progress, std::chrono::seconds run_time);

 private:
  std::chrono::seconds limit_;
  // When the latest launch was first seen.
  std::uint64_t launch_ = 0;
  std::uint64_t blocks_done_ = 0;
  std::chrono::seconds run_time_{};
};

}  // namespace casebook::workshop
