#include "simulator/checks/awaited_phases.hpp"

#include "simulator/checks/memory_objects.hpp"

namespace casebook::simulator {

void AwaitedPhases::begin_block(const Block& block) {
  if (block.seat() >= phases_.size()) phases_.resize(block.seat() + 1);
  phases_[block.seat()].clear();
}

void AwaitedPhases::note(const MbarrierEvent& event) {
  Phase& phase = phases_[event.warp.block().seat()][event.barrier.address()];
  const auto join = [&](Gathering& gathering) {
    gathering.lanes_by_warp[event.warp.index()] |= event.lanes;
    gathering.last_site = sites_.identify(event.warp.running());
  };
  switch (event.kind) {
    case MbarrierEvent::Kind::initialisation:
      phase = {&event.barrier, sites_.identify(event.warp.running())};
      break;
    case MbarrierEvent::Kind::arrival:
    case MbarrierEvent::Kind::copy_arrival:
      join(phase.arrived);
      break;
    case MbarrierEvent::Kind::phase_end:
      phase = {phase.barrier, phase.initialised};
      break;
    case MbarrierEvent::Kind::failed_test:
      join(phase.waiting);
      break;
    case MbarrierEvent::Kind::copy_tracking:
    case MbarrierEvent::Kind::passed_test:
      break;
  }
}

LaneMask AwaitedPhases::waiting(const Warp& warp) const {
  LaneMask lanes = 0;
  for (const auto& [address, phase] : phases_[warp.block().seat()])
    lanes |= phase.waiting.lanes_by_warp[warp.index()];
  return lanes & warp.ready();
}

std::vector<evidence::facts::AwaitedPhase> AwaitedPhases::describe(const Block& block) const {
  constexpr std::size_t most_phases = 3;
  std::vector<evidence::facts::AwaitedPhase> all;
  for (const auto& [address, phase] : phases_[block.seat()]) {
    evidence::facts::AwaitedPhase known{
        .object = shared_object(block.launch(), address),
        .address = address,
        .number = phase.barrier->phase(),
        .initialised = sites_[phase.initialised].frames(),
        .expected = phase.barrier->expected(),
        .missing = phase.barrier->missing(),
        .arrived = {.frames = sites_[phase.arrived.last_site].frames()},
        .waiting = {.frames = sites_[phase.waiting.last_site].frames()}};
    LaneMask any_waiting = 0;
    for (const Warp& warp : block.warps()) {
      const LaneMask arrived = phase.arrived.lanes_by_warp[warp.index()];
      known.arrived.threads.push_back(arrived);
      known.exited.push_back(warp.present() & ~warp.alive() & ~arrived);
      known.waiting.threads.push_back(phase.waiting.lanes_by_warp[warp.index()] & warp.ready());
      any_waiting |= known.waiting.threads.back();
    }
    if (any_waiting != 0 && all.size() < most_phases) all.push_back(std::move(known));
  }
  return all;
}

}  // namespace casebook::simulator
