#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace casebook::evidence {

/// How far a simulated program has come: its latest launch.
struct SimulatorProgress {
  std::uint64_t launch = 0;  ///< from 1
  std::uint64_t blocks = 0;
  std::uint64_t blocks_done = 0;
  std::uint64_t steps = 0;  ///< warp instructions
  bool is_running = false;
  std::string kernel;
};

std::string progress_line(const SimulatorProgress& progress);
/// None for text that is no such line.
std::optional<SimulatorProgress> read_progress(std::string_view line);

/// "launch 2 (walk): 3 of 8 blocks done, 120M warp instructions"
std::string describe(const SimulatorProgress& progress);

}  // namespace casebook::evidence
