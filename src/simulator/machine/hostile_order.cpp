#include "simulator/machine/hostile_order.hpp"

#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

HostileOrder::Step HostileOrder::before(const Warp& warp, const Instruction& instruction,
                                        LaneMask lanes) {
  if (instruction.opcode == Opcode::warp_barrier) synced_ |= lanes;
  if (instruction.opcode == Opcode::barrier && is_parted() &&
      instruction.barrier.mode == BarrierForm::Mode::arrive) {
    return before_arrival(warp);
  }
  if (!reveals_order(instruction)) return Step::go;

  const bool asks_for_lanes = instruction.opcode == Opcode::active_lanes;
  if (asks_for_lanes && (lanes & ~synced_) == 0) return Step::go;
  if (!is_parted()) {
    part();
    return Step::choose_again;
  }
  return asks_for_lanes ? Step::go : before_access();
}

void HostileOrder::note_meeting(const Instruction& instruction, LaneMask lanes) {
  if (instruction.opcode == Opcode::warp_barrier) synced_ |= lanes;
  rejoin();
}

/// One lane of each pair leads, so that every tile is split, and no stride keeps its lanes
/// together. Lane 0 often works for the others, so it leads and follows in turn.
void HostileOrder::part() {
  constexpr LaneMask even_lanes = 0x5555'5555;
  const auto scrambled = static_cast<LaneMask>((seed_ + 1ULL) * 0x9e37'79b9'7f4a'7c15 >> 32);
  const LaneMask leading_evens = (scrambled & even_lanes & ~1U) | (seed_ & 1);
  leaders_ = leading_evens | (even_lanes & ~leading_evens) << 1;
  synced_ = 0;
  ++seed_;
}

/// A long loop pauses less often, to stay cheap. An odd period reaches both the read and the write
/// of an update.
HostileOrder::Step HostileOrder::before_access() {
  constexpr std::uint64_t first_accesses = 32;
  constexpr std::uint64_t later_period = 7;
  has_paused_ = !has_paused_ && (accesses_ < first_accesses || accesses_ % later_period == 0);
  if (has_paused_) return Step::pause;
  ++accesses_;
  return Step::go;
}

/// A warp arrives as one. As `bar.arrive` does not wait, the leaders could else arrive twice.
HostileOrder::Step HostileOrder::before_arrival(const Warp& warp) {
  for (const Strand& strand : warp.parked()) {
    const bool lags = strand.state == Strand::State::ready && (strand.lanes & ~leaders_) != 0 &&
                      strand.at->opcode != Opcode::barrier;
    if (lags && (warp.running().lanes & leaders_) != 0) {
      swap();
      return Step::choose_again;
    }
  }
  rejoin();
  return Step::choose_again;
}

}  // namespace casebook::simulator
