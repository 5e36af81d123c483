#include "simulator/runtime/streams/launch_flags.hpp"

#include <utility>

namespace casebook::simulator {

void LaunchFlags::on_fence(const Instruction& instruction) {
  has_fenced_ |= instruction.scope != Scope::block;
  if (!instruction.is_system_wide) return;
  has_fenced_for_host_ = has_unflagged_fence_ = true;
  for (Footprint* writes : followed_) writes->fenced_bytes = writes->bytes;
}

void LaunchFlags::on_flag_for_host() {
  if (!std::exchange(has_unflagged_fence_, false)) return;
  for (Footprint* writes : followed_) writes->flagged_bytes = writes->fenced_bytes;
}

void LaunchFlags::acquire(const FootprintIndex& flags, const MemoryAccess& access) {
  for (const unsigned lane : EachLane{access.lanes}) {
    const std::uint64_t offset = access.offsets[lane];
    const Footprint* const flag = flags.first_within({offset, offset + access.size}).footprint;
    if (flag != nullptr && !comes_after(*flag->work)) raise_to(acquired_, flag->work->turn.end());
  }
}

bool LaunchFlags::comes_after(const StreamWork& work) const {
  const auto known = acquired_.find(work.turn.moment.stream);
  return known != acquired_.end() && work.turn.moment.tick <= known->second;
}

}  // namespace casebook::simulator
