#include "simulator/machine/endless/warp_state.hpp"

#include <algorithm>
#include <cstdint>

namespace casebook::simulator {
namespace {

/// Those of a register that differ in any lane.
template <typename Stored>
Stored changed_bits(const std::byte* now, const std::byte* then) {
  Stored changed = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    changed |=
        reinterpret_cast<const Stored*>(now)[lane] ^ reinterpret_cast<const Stored*>(then)[lane];
  }
  return changed;
}

}  // namespace

WarpState::WarpState(const Warp& warp) : warp_(&warp), strands_(warp.parked()), carry_(warp.carry) {
  for (const Strand& strand : strands_) {
    for (const Activation* call = strand.activation; call != nullptr; call = call->caller) {
      const auto is_it = [call](const SavedCall& saved) { return saved.live == call; };
      if (std::any_of(calls_.begin(), calls_.end(), is_it)) break;
      calls_.push_back({call, call->memory.data(), *call});
    }
  }
}

bool WarpState::holds(const SteeringSlice& slice) const {
  const auto is_as_before = [this](const Strand& now) {
    return std::any_of(strands_.begin(), strands_.end(), [&](const Strand& then) {
      return then.lanes == now.lanes && then.at == now.at && then.activation == now.activation &&
             then.state == now.state &&
             (now.state == Strand::State::ready || then.awaited == now.awaited);
    });
  };
  const std::vector<Strand>& strands = warp_->parked();
  return strands.size() == strands_.size() &&
         std::all_of(strands.begin(), strands.end(), is_as_before) &&
         (!slice.includes_carry() || warp_->carry == carry_) &&
         std::all_of(calls_.begin(), calls_.end(),
                     [&](const SavedCall& call) { return call.holds(slice); });
}

bool WarpState::SavedCall::holds(const SteeringSlice& slice) const {
  if (live->function != copy.function || live->caller != copy.caller || live->call != copy.call ||
      live->memory.data() != memory) {
    return false;
  }
  const Function& function = *copy.function;
  for (const auto& [operand, bits] : slice.registers_of(function)) {
    const std::byte* now = live->registers.data() + operand.offset;
    const std::byte* then = copy.registers.data() + operand.offset;
    const std::uint64_t changed = operand.is_wide() ? changed_bits<std::uint64_t>(now, then)
                                                    : changed_bits<std::uint32_t>(now, then);
    if ((changed & bits) != 0) return false;
  }
  for (unsigned lane = 0; lane < warp_size && slice.includes_parameters(); ++lane) {
    const std::size_t area = lane * copy.lane_bytes() + function.local_bytes;
    const std::byte* now = live->memory.data() + area;
    if (!std::equal(now, now + function.parameter_area_bytes, copy.memory.data() + area))
      return false;
  }
  return true;
}

bool WarpState::has_frame(const std::byte* memory) const {
  return std::any_of(calls_.begin(), calls_.end(),
                     [memory](const SavedCall& call) { return call.memory == memory; });
}

}  // namespace casebook::simulator
