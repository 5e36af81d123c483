#pragma once

#include <deque>

#include "simulator/machine/observer.hpp"
#include "simulator/trace/tape.hpp"

namespace casebook::simulator::trace {

/// Records every resident warp, so that a check can ask how a thread came by an address.
class Tracer final : public Observer {
 public:
  const Tape& tape_of(const Warp& warp) const { return tapes_[slot_of(warp)]; }

  bool watches(const Warp& warp) override {
    if (slot_of(warp) >= tapes_.size()) tapes_.resize(slot_of(warp) + 1);
    tapes_[slot_of(warp)].clear();
    return true;
  }
  void before_instruction(const Warp& warp, const Instruction& instruction,
                          LaneMask lanes) override {
    if (instruction.opcode == Opcode::branch) return;
    tapes_[slot_of(warp)].record_sources(warp, instruction, lanes);
  }
  void after_instruction(const Warp& warp, const Instruction& instruction,
                         LaneMask lanes) override {
    tapes_[slot_of(warp)].record_results(warp, instruction, lanes);
  }

 private:
  static std::size_t slot_of(const Warp& warp) {
    return warp.block().seat() * warp_size + warp.index();
  }

  std::deque<Tape> tapes_;
};

}  // namespace casebook::simulator::trace
