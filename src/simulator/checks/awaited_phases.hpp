#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "evidence/facts/trace_facts.hpp"
#include "simulator/checks/races/sites.hpp"
#include "simulator/machine/async/mbarrier.hpp"

namespace casebook::simulator {

/// Who has arrived at each mbarrier in its current phase, and who waits there, to explain a stall.
class AwaitedPhases {
 public:
  void begin_block(const Block& block);
  void note(const MbarrierEvent& event);

  /// The lanes of a warp that keep testing a phase.
  LaneMask waiting(const Warp& warp) const;
  std::vector<evidence::facts::AwaitedPhase> describe(const Block& block) const;

 private:
  struct Gathering {
    Lanes<LaneMask> lanes_by_warp{};
    races::SiteId last_site = races::Sites::unknown;
  };
  struct Phase {
    const Mbarrier* barrier = nullptr;
    races::SiteId initialised = races::Sites::unknown;
    Gathering arrived;
    Gathering waiting;
  };

  races::Sites sites_;
  std::vector<std::map<std::uint64_t, Phase>> phases_;  ///< by seat and address
};

}  // namespace casebook::simulator
