#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/finding.hpp"
#include "simulator/checks/memory_objects.hpp"
#include "simulator/checks/reporter.hpp"
#include "simulator/machine/launch.hpp"

namespace casebook::simulator {

namespace facts = evidence::facts;

/// Fills in what the findings of every check have in common, and sends them to the reporter.
class Findings {
 public:
  /// Whether a traced run logs the facts. Those of a repeat would only tell the same story again.
  enum class Story : bool { repeated, fresh };

  Findings(Reporter& reporter, bool traced) : reporter_(&reporter), traced_(traced) {}
  /// It and its copies note in `raced_places` where they report races in shared memory.
  Findings(Reporter& reporter, bool traced, std::set<std::string>& raced_places)
      : reporter_(&reporter), traced_(traced), raced_places_(&raced_places) {}

  /// Counts one error. If true, report() must follow.
  bool admit() const { return reporter_->admit(); }
  bool traced() const { return traced_; }
  bool has_raced(const evidence::Frames& frames) const;
  /// The site gets its title and details from the event.
  void report(evidence::Finding finding, evidence::Site site, facts::Event event,
              Story story = Story::fresh) const;
  void remark(const facts::UnfencedReader& reader) const { reporter_->remark(reader); }

  evidence::Site kernel_site(const Launch& launch, evidence::Frames frames) const;
  evidence::Frames host_frames(const HostStack& stack) const;
  Symbolize symbolize() const;
  facts::MemoryObject object_of(const Allocation& allocation) const;

 private:
  Reporter* reporter_;
  bool traced_;
  std::set<std::string>* raced_places_ = nullptr;
};

/// Adds where the object was allocated and, if it was, released.
void relate(evidence::Site& site, const facts::MemoryObject& object);

evidence::NearestAllocation position_against(std::uint64_t address, std::uint64_t base,
                                             std::uint64_t size);

}  // namespace casebook::simulator
