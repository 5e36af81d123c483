#include "simulator/checks/barriers/warp_history.hpp"

namespace casebook::simulator::barriers {

void LoopRounds::count(const Warp& warp, const Loop& loop, LaneMask lanes) {
  const Activation& call = *warp.running().activation;
  const auto serial = static_cast<std::uint32_t>(call.serial);
  const Loop* const loops_end = call.function->loops.data() + call.function->loops.size();
  Count* own = nullptr;
  for (Count& count : counts_) {
    if (count.depth != call.depth) continue;
    if (count.loop == &loop) own = &count;
    // The loops within this one start afresh.
    for (const Loop* inner = &loop + 1; inner != loops_end && loop.holds(inner->first_rank);
         ++inner) {
      if (count.loop != inner) continue;
      for (const unsigned lane : EachLane{lanes}) count.rounds[lane] = 0;
    }
  }
  if (own == nullptr) own = &counts_.emplace_back(Count{&loop, call.depth});
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t counted = (own->calls[lane] == serial ? own->rounds[lane] : 0) + 1;
    own->rounds[lane] = has_lane(lanes, lane) ? counted : own->rounds[lane];
    own->calls[lane] = has_lane(lanes, lane) ? serial : own->calls[lane];
  }
}

Lanes<std::uint32_t> LoopRounds::of(const Loop& loop, const Activation& call) const {
  const auto serial = static_cast<std::uint32_t>(call.serial);
  Lanes<std::uint32_t> rounds{};
  for (const Count& count : counts_) {
    if (count.loop != &loop || count.depth != call.depth) continue;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      rounds[lane] = count.calls[lane] == serial ? count.rounds[lane] : 0;
  }
  return rounds;
}

void LastWrites::note(const Warp& warp, LaneMask lanes) {
  if (lanes == all_lanes && writes_.size() == 1) {
    writes_[0].lanes = lanes;
    return assign_path(writes_[0].path, warp.running());
  }
  Write* vacant = nullptr;
  for (Write& write : writes_) {
    write.lanes &= ~lanes;
    if (write.lanes == 0) vacant = &write;
  }
  if (vacant == nullptr) vacant = &writes_.emplace_back();
  vacant->lanes = lanes;
  assign_path(vacant->path, warp.running());
}

void LastWrites::clear() {
  for (Write& write : writes_) write.lanes = 0;
}

}  // namespace casebook::simulator::barriers
