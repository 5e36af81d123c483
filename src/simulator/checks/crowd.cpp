#include "simulator/checks/crowd.hpp"

#include <algorithm>
#include <bit>

#include "simulator/checks/findings.hpp"
#include "simulator/checks/phrases.hpp"
#include "simulator/checks/places.hpp"
#include "simulator/machine/block.hpp"

namespace casebook::simulator {

evidence::RelatedPlace Crowd::as_related() const {
  return {
      .thread = first_thread(), .block = warp->block().index(), .frames = located_frames(strand)};
}

evidence::TraceStep Crowd::step(const std::string& singular, const std::string& plural) const {
  std::uint64_t count = 0;
  for (const LaneMask lanes : lanes_by_warp) count += std::popcount(lanes);
  return {.where = shown_frame(located_frames(strand)),
          .text = phrases::capitalised(phrases::threads(lanes_by_warp)) + ' ' +
                  (count == 1 ? singular : plural),
          .values = {count_value("threads here", count),
                     count_value("threads in the block", warp->block().thread_count())}};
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
