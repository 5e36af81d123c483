#include "simulator/checks/crowd.hpp"

#include <algorithm>

#include "simulator/checks/places.hpp"
#include "simulator/machine/block.hpp"

namespace casebook::simulator {

evidence::RelatedPlace Crowd::as_related() const {
  return {
      .thread = first_thread(), .block = warp->block().index(), .frames = located_frames(strand)};
}

evidence::facts::Crowd Crowd::as_facts() const {
  using State = evidence::facts::Crowd::State;
  evidence::facts::Crowd crowd{
      .state = strand.state == Strand::State::ready ? State::running : State::at_barrier,
      .frames = located_frames(strand),
      .threads = {lanes_by_warp.begin(),
                  lanes_by_warp.begin() + std::ssize(warp->block().warps())}};
  if (strand.state == Strand::State::at_warp_sync) {
    crowd.state = State::at_warp_sync;
    crowd.mask = strand.awaited;
    crowd.awaited = threads_of(*warp, strand.awaited & warp->alive() & ~strand.lanes);
  }
  return crowd;
}

evidence::facts::ThreadSet threads_of(const Warp& warp, LaneMask lanes) {
  evidence::facts::ThreadSet threads(warp.index());
  threads.push_back(lanes);
  return threads;
}

bool at_same_place(const Strand& one, const Strand& other) {
  if (one.at != other.at) return false;
  const Activation* left = one.activation;
  const Activation* right = other.activation;
  for (; left != nullptr && right != nullptr; left = left->caller, right = right->caller) {
    if (left->call != right->call) return false;
  }
  return left == right;
}

void join_crowd(std::vector<Crowd>& crowds, const Warp& warp, const Strand& strand) {
  auto crowd = std::find_if(crowds.begin(), crowds.end(), [&](const Crowd& candidate) {
    return at_same_place(candidate.strand, strand);
  });
  if (crowd == crowds.end()) crowd = crowds.insert(crowd, {&warp, strand});
  crowd->lanes_by_warp[warp.index()] |= strand.lanes;
}

}  // namespace casebook::simulator
