#pragma once

#include <utility>

#include "simulator/checks/races/access_history.hpp"
#include "simulator/checks/races/happens_before.hpp"
#include "simulator/checks/races/race_report.hpp"
#include "simulator/checks/races/sites.hpp"

namespace casebook::simulator::races {

/// Decides whether two accesses that no barrier orders are a race, and reports them if so.
class RaceJudge {
 public:
  RaceJudge(const Sites& sites, HappensBefore& order, RaceReport& report)
      : sites_(sites), order_(order), report_(report) {}

  void begin_launch() { last_unannounced_ = {}; }
  void judge(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect);

 private:
  bool has_finished_reading(const MemoryAccess& access, const Suspect& suspect) const;
  bool has_seen(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect) const;
  void look_for_the_readers_fence(const MemoryAccess& access, const Horizon& horizon,
                                  const Suspect& suspect);

  const Sites& sites_;
  HappensBefore& order_;
  RaceReport& report_;
  /// A write and a warp's read of it. What holds for the first lane is taken for the others.
  std::pair<Stamp, Stamp> last_unannounced_;
};

}  // namespace casebook::simulator::races
