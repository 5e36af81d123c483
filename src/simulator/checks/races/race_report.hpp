#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/checks/races/access_history.hpp"
#include "simulator/checks/races/copy_log.hpp"
#include "simulator/checks/races/happens_before.hpp"
#include "simulator/checks/races/sites.hpp"

namespace casebook::simulator::races {

/// A synchronisation that a race's story may mention.
struct SyncEvent {
  using Kind = facts::SyncKind;

  Kind kind;
  Stamp stamp;  ///< of a warp that took part, just after it
};

/// Reports races as findings, one for each pair of places.
class RaceReport {
 public:
  RaceReport(Findings findings, const Sites& sites, const HappensBefore& order,
             const CopyLog& copies)
      : findings_(findings), sites_(sites), order_(order), copies_(copies) {}

  void begin_launch();
  bool wants_events() const { return findings_.traced(); }
  void note(SyncEvent event);

  bool has_reported(SiteId one, SiteId other) const {
    return !seen_sites_.empty() && seen_sites_.contains(std::minmax(one, other));
  }
  void report(const MemoryAccess& access, const Horizon& horizon, const Suspect& suspect,
              facts::RaceCause cause, const std::optional<Announcement>& flag = std::nullopt,
              std::optional<facts::RacingCopy> in_flight = std::nullopt);

  bool has_remarked(SiteId flag, SiteId access) const { return remarked_.contains({flag, access}); }
  /// The access relies on that read of a flag, and no fence lies between them.
  void remark(SiteId flag, SiteId access);

 private:
  std::vector<facts::Synchronisation> events_between(Stamp earlier, const Horizon& horizon) const;
  evidence::Frames last_barrier(const Horizon& horizon) const;

  Findings findings_;
  const Sites& sites_;
  const HappensBefore& order_;
  const CopyLog& copies_;
  std::deque<SyncEvent> events_;
  std::set<std::pair<SiteId, SiteId>> seen_sites_;
  std::set<std::pair<std::string, std::string>> seen_places_;
  std::set<std::pair<SiteId, SiteId>> remarked_;
  std::set<std::string> remarked_flags_;
};

}  // namespace casebook::simulator::races
