#pragma once

#include <array>
#include <cstdint>

#include "simulator/checks/undefined/call_shadow.hpp"

namespace casebook::simulator::undefined {

/// Carries shadows through the instructions whose results depend on their sources alone.
///
/// Arithmetic spreads an undefined bit widely. For an instruction that only moves or masks bits,
/// its own handler says where they go: it runs on a spare warp with the undefined bits clear and
/// then set, and the bits of the result that change are undefined.
class BitFlow {
 public:
  explicit BitFlow(Block& block) : spare_(block, 0) {}

  /// Before the instruction runs.
  void follow(const Warp& warp, const Instruction& instruction, LaneMask lanes, CallShadow& call);

 private:
  using Sources = std::array<const WarpShadow*, Instruction::max_operands>;
  using Results = std::array<Lanes<std::uint64_t>, Instruction::max_operands>;

  Results changed_by_trials(const Warp& warp, const Instruction& instruction, LaneMask lanes,
                            const Sources& sources);

  Warp spare_;
  Activation spare_call_;
};

}  // namespace casebook::simulator::undefined
