#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "evidence/finding.hpp"
#include "evidence/run.hpp"
#include "simulator/machine/device_memory.hpp"

namespace casebook::simulator {

class BlockSample;
class Slack;
struct Function;
using evidence::Index3;

/// One kernel launch. The caller has checked it against the device's limits.
struct Launch {
  Function* kernel = nullptr;
  evidence::LaunchShape shape;
  std::vector<std::byte> parameters;  ///< laid out as Function::parameters says
  std::uint64_t dynamic_shared_bytes = 0;
  evidence::Schedule schedule = evidence::Schedule::lockstep;
  std::optional<Index3> only_block;
  /// In this block, if its warps are watched, lanes that fault exit and all others run on.
  std::optional<Index3> outlives_faults;
  BlockSample* sample = nullptr;  ///< if set, it chooses the blocks, and may cut them short
  Slack* slack = nullptr;         ///< if set, only what stops a GPU stops the launch
  /// Warp instructions that may pass with no block ending, before the run stops unjudged.
  std::optional<std::uint64_t> budget;
  /// Says whether the host could write to its memory meanwhile. If null, it cannot.
  bool (*host_runs_on)() = nullptr;
  std::uint64_t stack_bytes = 1024;  ///< cudaLimitStackSize
  /// For a cooperative launch: the address of the zeroed words that `grid.sync()` counts in.
  std::uint64_t grid_workspace = 0;
  HostStack host_stack;
};

/// How a launch ended. It stops at the first warp that faults.
enum class Outcome : std::uint8_t {
  completed,
  illegal_address,
  misaligned_address,
  illegal_instruction,
  assertion,
  trap,
  stack_overflow,
  stalled,
};

/// Something that the simulator lacks. The run cannot be judged.
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(const std::string& what, evidence::Frames where = {})
      : std::runtime_error(what), frames(std::move(where)) {}

  evidence::Frames frames;  ///< innermost first
};

}  // namespace casebook::simulator
