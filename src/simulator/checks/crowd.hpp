#pragma once

#include <vector>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/finding.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {

/// The threads of a block that are at one place.
struct Crowd {
  const Warp* warp = nullptr;  ///< of the first strand
  Strand strand;
  Lanes<LaneMask> lanes_by_warp{};

  evidence::Index3 first_thread() const { return warp->thread(first_lane(strand.lanes)); }
  evidence::RelatedPlace as_related() const;
  evidence::facts::Crowd as_facts() const;
};

evidence::facts::ThreadSet threads_of(const Warp& warp, LaneMask lanes);

/// Whether two strands are at one instruction, reached through the same calls.
bool at_same_place(const Strand& one, const Strand& other);

/// Adds the strand to the crowd at its place, or starts one.
void join_crowd(std::vector<Crowd>& crowds, const Warp& warp, const Strand& strand);

}  // namespace casebook::simulator
