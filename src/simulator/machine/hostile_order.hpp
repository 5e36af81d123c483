#pragma once

#include <cstdint>

#include "simulator/machine/instruction.hpp"
#include "simulator/machine/lanes.hpp"

namespace casebook::simulator {

/// Whether the order of threads can change what the instruction does in a program with no race: it
/// asks which lanes run, or it is an atomic or volatile access.
inline bool reveals_order(const Instruction& instruction) {
  return instruction.opcode == Opcode::active_lanes ||
         (instruction.effects.memory && instruction.space != ptx::StateSpace::local &&
          (instruction.ordering != Ordering::weak || instruction.is_volatile));
}

/// One warp's part in the hostile schedule. At an instruction that reveals the order, its lanes
/// part into two halves, and the leaders run on alone until the code makes them wait. Two halves
/// break whatever counts on lockstep, at twice its cost and not 32 times.
class HostileOrder {
 public:
  enum class Step : std::uint8_t {
    go,
    choose_again,  ///< other lanes may come first
    pause,         ///< other warps and blocks come first
  };

  explicit HostileOrder(std::uint32_t seed = 0) : seed_(seed) {}

  static bool concerns(const Instruction& instruction) {
    return instruction.effects.sync != Effects::Sync::none || reveals_order(instruction);
  }
  /// Asked before the running strand executes an instruction in these lanes.
  Step before(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// Those of the lanes that go first.
  LaneMask first_of(LaneMask ready) const {
    return (ready & leaders_) != 0 ? ready & leaders_ : ready;
  }

  void note_divergence() { synced_ = 0; }
  /// The lanes have waited for others at that instruction.
  void note_meeting(const Instruction& instruction, LaneMask lanes);
  /// Lets the other half lead.
  void swap() { leaders_ = is_parted() ? ~leaders_ : leaders_; }
  void rejoin() { leaders_ = all_lanes; }

 private:
  bool is_parted() const { return leaders_ != all_lanes; }
  void part();
  Step before_access();
  Step before_arrival(const Warp& warp);

  std::uint32_t seed_;
  LaneMask leaders_ = all_lanes;
  LaneMask synced_ = 0;  ///< those that have stayed together since a __syncwarp
  std::uint64_t accesses_ = 0;
  bool has_paused_ = false;  ///< for the access that comes next
};

}  // namespace casebook::simulator
